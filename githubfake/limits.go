package githubfake

// GitHub's own limits.
const (
	defaultRateLimit  = 5000
	defaultPoints     = 900 // a minute; "Rate limits for the REST API" in GitHub's documentation
	defaultPageSize   = 30
	maxPageSize       = 100
	maxDirEntries     = 1000      // the contents API drops the rest without saying so
	maxInlineBytes    = 1 << 20   // larger files have encoding "none"
	maxBlobBytes      = 100 << 20 // larger files are not served at all
	maxTreeEntries    = 100_000
	maxTreeBytes      = 7 << 20
	maxDiffFiles      = 300 // on a page of a commit, and in a whole comparison
	maxCommitFiles    = 3000
	maxCompareCommits = 250 // unless the comparison is paged
	maxPatchLines     = 20_000
	maxPatchBytes     = 500 << 10
	maxCommentChars   = 65_536
	maxSuggestions    = 3 // look-alike paths that the MCP server offers
)

// Bounds on the fake's memory.
const (
	maxRequestBytes    = 4 << 20
	maxLoggedRequests  = 10_000
	maxLoggedBodyBytes = 16 << 10
	maxCachedBlobBytes = 32 << 20 // per repository
)
