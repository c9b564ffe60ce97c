package source

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/groundplan/groundplan/internal/base/fault"
)

// Reason says why nothing was read.
type Reason string

// The reasons. EmptyRepository occurs only when a plan is started.
const (
	InvalidArguments      Reason = "invalid-arguments"
	NotConnected          Reason = "not-connected"
	AccessDenied          Reason = "access-denied"
	RepositoryUnavailable Reason = "repository-unavailable"
	EmptyRepository       Reason = "empty-repository"
	NotFound              Reason = "not-found"
	Binary                Reason = "binary"
	TooLarge              Reason = "too-large"
	LFSPointer            Reason = "lfs-pointer"
	IsSymlink             Reason = "symlink"
	IsSubmodule           Reason = "submodule"
	SecretPath            Reason = "secret-path"
	RateLimited           Reason = "rate-limited"
	Failed                Reason = "failed"
	StoreUnavailable      Reason = "store-unavailable"
	Preparing             Reason = "preparing"
	Unsupported           Reason = "unsupported"
)

// Policy is the rule of an organisation, or of GitHub, that bars a good credential.
type Policy string

// The policies.
const (
	SSORequired     Policy = "sso-required"
	IPAllowList     Policy = "ip-allow-list"
	OAuthRestricted Policy = "oauth-restricted"
	Blocked         Policy = "blocked"
)

// Obstacle is a finer fact than a Reason, for a caller that knows of a way around it.
type Obstacle int

// The obstacles. The zero value is none in particular.
const (
	// NoSnapshot keeps a commit from being searched, but not its files from being read.
	NoSnapshot Obstacle = iota + 1
	URLCharacters
	NotInWorkingTree
	FolderBlamed
	RefExpression
	UnknownRef
	NotAName
	UnknownDefinition
	BrokenPattern
	PatternSpansLines
	FolderOutlined
	NotParsed
	NothingToRank
)

// Refusal is a read that did not happen. It is made of our own words only, never GitHub's.
type Refusal struct {
	Reason      Reason    `json:"reason"`
	Message     string    `json:"message"` // why, and what to do
	Path        string    `json:"path,omitempty"`
	Field       string    `json:"field,omitempty"`
	Suggestions []string  `json:"suggestions,omitempty"`
	Size        int64     `json:"size,omitempty"`
	Target      string    `json:"target,omitempty"`
	Detail      Policy    `json:"detail,omitempty"`
	RetryAfter  int       `json:"retryAfter,omitempty"` // seconds
	Progress    *Progress `json:"progress,omitempty"`

	// Cause is for the operator's log, such as "status 502".
	Cause    string   `json:"-"`
	Obstacle Obstacle `json:"-"`

	deadToken bool
	busy      bool
	blameOnly bool
}

func (r *Refusal) Error() string {
	if r.Cause != "" {
		return string(r.Reason) + " (" + r.Cause + ")"
	}
	return string(r.Reason) + ": " + r.Message
}

// Refuse returns a refusal with a formatted message.
func Refuse(reason Reason, format string, args ...any) *Refusal {
	return &Refusal{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// At names the path that was refused.
func (r *Refusal) At(path string) *Refusal {
	r.Path = path
	return r
}

// Because names the obstacle.
func (r *Refusal) Because(obstacle Obstacle) *Refusal {
	r.Obstacle = obstacle
	return r
}

// ReasonOf returns the reason that err carries, or "".
func ReasonOf(err error) Reason {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal.Reason
	}
	return ""
}

// PolicyOf returns the policy that err names, or "".
func PolicyOf(err error) Policy {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal.Detail
	}
	return ""
}

// FromGitHub reports whether err is GitHub's refusal or failure, and so tells nothing of a repository's content.
func FromGitHub(err error) bool {
	reason := ReasonOf(err)
	return reason == AccessDenied || reason == RepositoryUnavailable || reason == RateLimited || reason == Failed
}

// IsDeadToken reports whether GitHub refused the token itself, so that a newer one may do.
func IsDeadToken(err error) bool {
	refusal, ok := errors.AsType[*Refusal](err)
	return ok && refusal.deadToken
}

// BadArgument refuses a call because of the named argument.
func BadArgument(field, format string, args ...any) *Refusal {
	refusal := Refuse(InvalidArguments, format, args...)
	refusal.Field = field
	return refusal
}

// Revoked is GitHub's refusal of the token itself.
func Revoked() *Refusal {
	refusal := Refuse(AccessDenied,
		"GitHub does not accept this account's token: it was revoked, has expired or is wrong. Connect GitHub again.")
	refusal.deadToken = true
	return refusal
}

// Barred is GitHub's refusal of a good token. The policy is "" when GitHub named none.
func Barred(policy Policy) *Refusal {
	refusal := &Refusal{Reason: AccessDenied, Detail: policy}
	switch policy {
	case SSORequired:
		return NeedsSignOn("")
	case IPAllowList:
		refusal.Message = "The organisation's IP allow list does not include this service. Ask an owner to add its address."
	case OAuthRestricted:
		refusal.Message = "The organisation restricts OAuth Apps. Ask an owner to approve this one."
	case Blocked:
		refusal.Message = "GitHub has blocked access to this repository. Its page on GitHub says why."
	default:
		refusal.Message = "GitHub refused this without saying why. Check that the connection has read access to Contents and Metadata."
	}
	return refusal
}

// NeedsSignOn is the refusal of an organisation that uses SAML. page is where its session starts, if that is known.
func NeedsSignOn(page string) *Refusal {
	page = cmp.Or(page, "/orgs/ORGANISATION/sso on GitHub")
	refusal := Refuse(AccessDenied, "The organisation requires single sign-on. Start a session at %s, then connect GitHub again. "+
		"A pasted token must be authorised for the organisation in its settings on GitHub.", page)
	refusal.Detail = SSORequired
	return refusal
}

// LacksPermission says that the token or its app was not given a permission, named as GitHub's settings name it.
func LacksPermission(permission string) *Refusal {
	return Refuse(AccessDenied, "The GitHub connection lacks the permission %s: read. Add it to the token, or ask the operator "+
		"to add it to the GitHub App and an owner to accept that for the installation.", permission)
}

// Withdrawn says that GitHub shows the account no such repository or commit.
func Withdrawn() *Refusal {
	return Refuse(RepositoryUnavailable, "The repository was withdrawn from the GitHub connection or deleted, or the commit is "+
		"gone. Grant access to it again, or start a new plan.")
}

// Throttled says that GitHub wants the account to wait.
func Throttled(wait time.Duration) *Refusal {
	seconds := max(1, int((wait+time.Second-1)/time.Second))
	refusal := Refuse(RateLimited, "GitHub's rate limit for this account is used up. Try again in %d seconds.", seconds)
	refusal.RetryAfter = seconds
	return refusal
}

// BlameThrottled is Throttled for GitHub's GraphQL API, which has a limit of its own and serves only blame.
func BlameThrottled(wait time.Duration) *Refusal {
	refusal := Throttled(wait)
	refusal.Message = fmt.Sprintf("GitHub's rate limit for blame is used up. Try it again in %d seconds; other reads still work.",
		refusal.RetryAfter)
	refusal.blameOnly = true
	return refusal
}

// Paced says that the account is so close to GitHub's limit for a minute that this service holds it back.
func Paced(wait time.Duration) *Refusal {
	refusal := Throttled(wait)
	refusal.Message = fmt.Sprintf("This account is close to GitHub's limit on requests in a minute. Try again in %d seconds.",
		refusal.RetryAfter)
	refusal.busy = true
	return refusal
}

// Busy says that the account has more under way than this service allows, which a moment's wait will lift.
func Busy(message string) *Refusal {
	return &Refusal{Reason: RateLimited, Message: message + " Try again in a moment.", RetryAfter: 1, busy: true}
}

// WaitOf returns how long GitHub has told the account to wait with all its requests, or 0.
func WaitOf(err error) time.Duration {
	if refusal, ok := errors.AsType[*Refusal](err); ok && refusal.Reason == RateLimited && !refusal.busy && !refusal.blameOnly {
		return time.Duration(refusal.RetryAfter) * time.Second
	}
	return 0
}

// Outage says that GitHub gave no usable answer. The cause must not quote GitHub.
func Outage(cause string) *Refusal {
	refusal := Refuse(Failed, "GitHub gave no usable answer. This says nothing about what the repository holds. Try again shortly.")
	refusal.Cause = cause
	return refusal
}

// Unsearchable says that a commit cannot be prepared for searching until someone does what fix says.
// The cause must not quote GitHub.
func Unsearchable(cause, fix string) *Refusal {
	refusal := Refuse(Failed, "The commit cannot be prepared for searching: %s. Trying again will not help. %s", cause, fix)
	refusal.Cause, refusal.Obstacle = cause, NoSnapshot
	return refusal
}

// Progress is how far a snapshot has come.
type Progress struct {
	Phase      string `json:"phase"` // queued, fetching, indexing or ranking
	Bytes      int64  `json:"bytes"`
	Files      int    `json:"files"`
	TotalFiles int    `json:"totalFiles,omitempty"`
}

// StillPreparing says that a snapshot is not ready yet.
func StillPreparing(progress Progress) *Refusal {
	refusal := Refuse(Preparing, "The commit is still being prepared for searching (%s, %d MiB so far). "+
		"Try again in a few seconds.", progress.Phase, progress.Bytes>>20).Because(NoSnapshot)
	refusal.Progress, refusal.RetryAfter = &progress, 2
	return refusal
}

// Missing says that the commit certainly has no such path.
func Missing(path string, suggestions []string) *Refusal {
	refusal := Refuse(NotFound, "The commit has no such path. List its folder to see what is there.").At(path)
	if len(suggestions) > 0 {
		refusal.Message = "The commit has no such path. One of the suggestions may be what you meant."
		refusal.Suggestions = suggestions
	}
	return refusal
}

// Oversized refuses a file of size bytes, where limit is the first size that is refused.
func Oversized(path string, size, limit int64) *Refusal {
	refusal := Refuse(TooLarge, "The file has %d bytes, and this read's limit is %d MiB.", size, limit>>20).At(path)
	refusal.Size = size
	return refusal
}

// PastTheEnd refuses a first line that the file does not have.
func PastTheEnd(line, totalLines int) *Refusal {
	return BadArgument("startLine", "The first line asked for is %d, but the file has %d lines.", line, totalLines)
}

// Link refuses a symbolic link.
func Link(path, target string) *Refusal {
	refusal := Refuse(IsSymlink,
		"The path is a symbolic link, which is never followed. If its target is in the repository, read that by its own path.").At(path)
	refusal.Target = Printable(target, MaxPathChars)
	return refusal
}

// Gitlink refuses a submodule, whose target is a commit of another repository.
func Gitlink(path string, commit ObjectID) *Refusal {
	refusal := Refuse(IsSubmodule,
		"The path is a submodule: its files are in another repository. Start a plan on that one to read them.").At(path)
	refusal.Target = string(commit)
	return refusal
}

// Fault is the refusal as the failure of a whole request.
func (r *Refusal) Fault() *fault.Error {
	failure := &fault.Error{Code: fault.GitHubRefused, Message: r.Message, RetryAfter: time.Duration(r.RetryAfter) * time.Second}
	switch {
	case r.busy:
		failure.Code = fault.RateLimited
	case r.Reason == InvalidArguments:
		failure.Code, failure.Field = fault.InvalidRequest, r.Field
	case r.Reason == RateLimited || r.Reason == Failed:
		failure.Code = fault.GitHubDown
	}
	if r.Cause != "" {
		failure.Cause = errors.New(r.Cause)
	}
	return failure
}
