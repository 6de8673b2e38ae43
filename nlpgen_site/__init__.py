from nlpgen_site import moved

moved.install()
