package githubfake

// WorkflowLogin is the author of what is written with a workflow's token.
const WorkflowLogin = "github-actions[bot]"

// WorkflowAccess is what a workflow's token may do to pull requests.
type WorkflowAccess int

const (
	// WorkflowReads is all that the token of a pull request from a fork gets.
	WorkflowReads WorkflowAccess = iota
	// WorkflowWrites is the permission "pull-requests: write". In the fake it opens only comments.
	WorkflowWrites
)

// workflowGrant is what a GITHUB_TOKEN stands for.
type workflowGrant struct {
	repo   *Repo
	access WorkflowAccess
}

// NewWorkflowToken returns the GITHUB_TOKEN of a run in this repository. It acts for no user, so /user refuses it.
func (r *Repo) NewWorkflowToken(access WorkflowAccess) string {
	token := "ghs_" + randomText(36)
	r.fake.locked(func() {
		r.fake.tokens[token] = credential{user: r.fake.account(WorkflowLogin), workflow: &workflowGrant{r, access}}
	})
	return token
}
