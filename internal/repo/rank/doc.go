// Package rank orders the files of a repository by how well they answer a sentence or a bug report.
// It reads only the Corpus it is given.
//
// # How it ranks
//
//  1. The query loses what an issue template put there. Its title counts most, and its code and stack frames least.
//  2. The index gives every file a BM25 score, in which definitions and the words of its path count for more.
//     A path, a link, a frame or a dotted name in the query raises the file whose path ends the same way.
//  3. The best 40 files are read. Each gains for its best passage, for defining a name that the query uses, and for
//     sharing four words in a row with it, as the source of an error message does.
//
// Both scores are scaled by the kind of file, so that code comes before tests, examples, documents and what is derived.
//
// # Quality
//
// The replay benchmark asks how often the description of a change puts the changed file in the top five of an earlier tree:
//
//	REPLAY_REPOSITORY=/path/to/repository go test ./internal/repo/rank -run '^$' -bench Replay -benchtime 1x
//
// The descriptions are the long messages of commits that change one source file. To replay bug reports instead, also set
// REPLAY_REPORTS to a file with one {"query", "commit", "path"} on each line. The reports here are those of the Defects4J
// bugs that were fixed in one class, each asked of the commit before its fix.
//
// The weights are tuned on commits of SQLAlchemy, SciPy, Neutron, Rails and golang/tools, and on reports of jackson-databind,
// Commons Math and Mockito. Never tune them on a repository of this table. The baseline is Okapi BM25 over paths and content,
// with identifiers split. The last column keeps only its source files, without tests, as if it knew what the benchmark counts.
//
//	Repository                         Language    Queries      rank  BM25  BM25, source only
//	jhy/jsoup                          Java         74 reports  80%   46%   68%
//	google/closure-compiler            Java        137 reports  36%   17%   23%
//	numpy/numpy at 1f90bbb5            Python, C   113 commits  78%   34%   63%
//	python/mypy at 8b3e7d8b            Python      118 commits  77%   52%   67%
//	netty/netty at 0bb88a3e            Java        114 commits  89%   75%   75%
//	tokio-rs/tokio at ea91b33c         Rust        103 commits  87%   70%   72%
//	excalidraw/excalidraw at 4872083c  TypeScript   56 commits  80%   54%   71%
//
// Each figure has a standard error of 3 to 5 points. A commit's author knows the place, so a message is easier than a report.
// A report that shows only an input and a wrong output, as a compiler's often does, shares few words with the file at fault.
//
// The last 300 commits (how often, how lately, with which files and under what messages a file changed) and references (from
// a matching test to its subject, from a hit to the files that it uses) add nothing that can be told from noise. The best of
// these, a bonus for recent changes, adds 5 points for closure-compiler, but wins 36 and loses 41 of 2,504 queries in 22
// repositories that it was not tuned on.
//
// # Cost
//
// On the Go distribution's src, with two busy cores of an AMD EPYC, the index takes 1.6 s to build and holds 6.3% of the
// text's size. Ten hits with their lines take a median of 19 ms for a few words, and 63 ms for 20,000 characters:
//
//	go test ./internal/repo/rank -run '^$' -bench GoSource -benchtime 1x
package rank
