"""Papers a second through reading and sentence extraction, with nothing stored.

python -m benchmarks.reading PATH...
"""

import argparse
import resource
import time

from pipeline.readers.sources import find_sources
from pipeline.text.extraction import extract
from pipeline.text.sentences import split_sentences


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+")
    paths = parser.parse_args().paths
    split_sentences("This loads spaCy. It is not timed.")
    start = time.process_time()
    counts = [len(extract(source.read()).sentences) for source in find_sources(paths)]
    seconds = time.process_time() - start
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{len(counts):,} papers, {sum(counts):,} sentences, {seconds:.1f} s of CPU")
    print(f"{len(counts) / seconds:.1f} papers a second, in at most {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
