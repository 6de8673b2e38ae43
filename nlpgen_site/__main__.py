from nlpgen_site.cli import main

main()
