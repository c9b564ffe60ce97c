package app_test

import (
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/testing/apptest"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// door is a set of doors. A credential is known at some, and an operation is behind one.
type door int

const (
	apiDoor door = 1 << iota
	pageDoor
	mcpDoor
)

// scopes is a set of scopes.
type scopes int

const (
	read scopes = 1 << iota
	write
	sharing
	managing
	manage     = sharing | managing
	everyScope = read | write | manage
)

// reach is what an operation works on.
type reach int

const (
	// onNothing is public, and answers every caller alike.
	onNothing reach = iota
	// onVisible is whatever the caller has and may see.
	onVisible
	// onWholeAccount is closed to a credential that is limited to some plans.
	onWholeAccount
	// onOwned names something of the owner's: the plan, a key or a grant.
	onOwned
)

// role is what a caller is to the plan. Each may do all that those before it may.
type role int

const (
	noRole role = iota
	viewer
	commenter
	editor
	theOwner
)

// operation is a row of the matrix: who may do a thing, and a request that does it. In the request, {id} and the
// like stand for the owner's things.
type operation struct {
	reach reach
	needs scopes
	// role is the least that it takes, if it names the plan. Without one, that is an editor for what writes, and else a viewer.
	role role
	// forPushers is set for what a lesser role may do too, if its holder can push to the repository.
	forPushers bool
	// inPerson is set for what no key or grant may do.
	inPerson bool
	status   int // of a caller who is let through; 0 is 200
	query    string
	body     any
	// onCheckout is set for a tool that reads the folder which the operator has granted to the owner, and not GitHub.
	onCheckout bool
	// withoutSource is set for a tool that reads only the plan.
	withoutSource bool
}

var (
	draft     = args{"body": "New words", "assumptions": []args{}, "baseRevision": 1}
	aFile     = args{"path": "README.md"}
	aComment  = args{"body": "New", "quote": "See"}
	aKey      = args{"name": "k", "scopes": []string{"manage"}}
	aWebhook  = args{"url": "http://127.0.0.1:1/", "events": []string{"plan.stale"}} // which nothing here causes
	anEdit    = args{"edits": []args{{"old": "See", "new": "Read"}}, "baseRevision": 1}
	authorize = "{authorize}" // the query of a client's request
)

// apiOperations are the routes of the OpenAPI document. Where a valid request takes a trip to GitHub, or never ends,
// the row's request is one that is refused after the caller has been let through.
var apiOperations = map[string]operation{
	"GET /healthz":              {},
	"GET /readyz":               {},
	"GET /openapi.json":         {},
	"GET /download/SHA256SUMS":  {},
	"GET /download/{file}":      {status: 404},
	"GET /auth/github":          {status: 303},
	"GET /auth/github/connect":  {status: 400, query: "ticket=unknown"},
	"GET /auth/github/callback": {status: 400, query: "state=unknown&code=unknown"},
	"GET /auth/link":            {status: 400, query: "ticket=unknown"},
	"POST /auth/sign-out":       {status: 204},
	"POST /webhooks/github":     {status: 401, body: args{}}, // no credential stands in for the signature

	"GET /api/me":                        {reach: onVisible},
	"DELETE /api/me":                     {reach: onVisible, needs: manage},
	"GET /api/me/export":                 {reach: onVisible, needs: manage | read},
	"GET /api/me/usage":                  {reach: onVisible, needs: manage},
	"GET /api/keys":                      {reach: onVisible, needs: manage},
	"POST /api/keys":                     {reach: onVisible, needs: manage, status: 201, body: aKey},
	"DELETE /api/keys/{key}":             {reach: onOwned, needs: manage},
	"GET /api/grants":                    {reach: onVisible, needs: manage},
	"DELETE /api/grants/{grant}":         {reach: onOwned, needs: manage},
	"GET /api/github/connection":         {reach: onVisible, needs: manage},
	"PUT /api/github/connection":         {reach: onVisible, needs: manage, body: args{"token": "{token}"}},
	"DELETE /api/github/connection":      {reach: onVisible, needs: manage},
	"POST /api/github/connection/link":   {reach: onVisible, needs: manage, status: 201, body: args{"returnTo": hostOrigin}},
	"POST /api/github/connection/redeem": {reach: onVisible, needs: manage, status: 400, body: args{"code": "unknown"}},
	"GET /api/github/repositories":       {reach: onVisible, needs: read},
	"GET /api/github/bases":              {reach: onVisible, needs: read, query: "repository=acme/open"},
	"GET /api/tools":                     {reach: onVisible, needs: read},
	"GET /api/plans":                     {reach: onVisible, needs: read, query: "view=all"},
	"POST /api/plans": {
		reach: onVisible, needs: write, status: 201, body: args{"name": "New", "repository": args{"owner": "acme", "name": "shop"}},
	},

	"GET /api/plans/{id}":                             {reach: onOwned, needs: read},
	"PATCH /api/plans/{id}":                           {reach: onOwned, needs: write, body: args{"name": "New"}},
	"DELETE /api/plans/{id}":                          {reach: onOwned, needs: write, role: theOwner},
	"GET /api/plans/{id}/reads":                       {reach: onOwned, needs: read},
	"PUT /api/plans/{id}/document":                    {reach: onOwned, needs: write, body: draft},
	"POST /api/plans/{id}/preview":                    {reach: onOwned, needs: read, body: args{"body": "`README.md:1`"}},
	"GET /api/plans/{id}/revisions":                   {reach: onOwned, needs: read},
	"GET /api/plans/{id}/revisions/{number}":          {reach: onOwned, needs: read},
	"GET /api/plans/{id}/revisions/{number}/diff":     {reach: onOwned, needs: read},
	"POST /api/plans/{id}/revisions/{number}/restore": {reach: onOwned, needs: write, body: args{}},
	"GET /api/plans/{id}/drift":                       {reach: onOwned, needs: read},
	"POST /api/plans/{id}/successor":                  {reach: onOwned, needs: read | write, status: 201},
	"GET /api/plans/{id}/handoff":                     {reach: onOwned, needs: read},
	"GET /api/plans/{id}/coverage":                    {reach: onOwned, needs: read, query: "ref=main"},
	"POST /api/plans/{id}/turns":                      {reach: onOwned, needs: read | write, status: 202, body: args{"message": "New"}},
	"POST /api/plans/{id}/review-turn":                {reach: onOwned, needs: read | write, status: 202},
	"GET /api/plans/{id}/turns":                       {reach: onOwned, needs: read},
	"GET /api/plans/{id}/turns/{turn}":                {reach: onOwned, needs: read},
	"POST /api/plans/{id}/turns/{turn}/cancel":        {reach: onOwned, needs: write},
	"GET /api/plans/{id}/events":                      {reach: onOwned, needs: read, status: 400, query: "after=999"},
	"POST /api/plans/{id}/tools/{name}":               {reach: onOwned, needs: read, body: aFile},

	"GET /api/plans/{id}/overlaps":       {reach: onOwned, needs: read},
	"GET /api/plans/{id}/steps":          {reach: onOwned, needs: read},
	"PATCH /api/plans/{id}/steps/{step}": {reach: onOwned, needs: read | write, forPushers: true, body: args{"status": "doing"}},
	"GET /api/webhooks":                  {reach: onVisible, needs: manage},
	"POST /api/webhooks":                 {reach: onVisible, needs: manage, status: 201, body: aWebhook},
	"DELETE /api/webhooks/{webhook}":     {reach: onOwned, needs: manage},

	"GET /api/inbox":                                {reach: onVisible, needs: read},
	"POST /api/inbox/read":                          {reach: onVisible, needs: write},
	"GET /api/plans/{id}/sharing":                   {reach: onOwned, needs: read},
	"PUT /api/plans/{id}/sharing":                   {reach: onOwned, needs: sharing, role: theOwner, body: args{"audience": "writers"}},
	"POST /api/plans/{id}/review-requests":          {reach: onOwned, needs: sharing, role: theOwner, status: 201, body: args{"logins": []string{"grace"}}},
	"POST /api/plans/{id}/handover":                 {reach: onOwned, needs: manage, role: theOwner, body: args{"login": "grace"}},
	"GET /api/plans/{id}/comments":                  {reach: onOwned, needs: read},
	"POST /api/plans/{id}/comments":                 {reach: onOwned, needs: read | write, role: commenter, status: 201, body: aComment},
	"PATCH /api/plans/{id}/comments/{comment}":      {reach: onOwned, needs: read | write, role: commenter, body: args{"resolved": true}},
	"DELETE /api/plans/{id}/comments/{comment}":     {reach: onOwned, needs: read | write, role: theOwner}, // whose comment it is
	"GET /api/plans/{id}/reviews":                   {reach: onOwned, needs: read},
	"POST /api/plans/{id}/reviews/{review}/dismiss": {reach: onOwned, needs: read | write, role: theOwner, inPerson: true},
	"POST /api/plans/{id}/reviews": {
		reach: onOwned, needs: read | write, role: commenter, inPerson: true, status: 201, body: args{"verdict": "approve", "revision": 1},
	},
}

// pageOperations are the pages and OAuth's routes. A session has every scope.
var pageOperations = map[string]operation{
	"GET /assets/{file}": {},
	"GET /reference":     {},
	"GET /download":      {},
	"POST /sign-out":     {status: 303},

	"GET /.well-known/oauth-protected-resource":     {},
	"GET /.well-known/oauth-protected-resource/mcp": {},
	"GET /.well-known/oauth-authorization-server":   {},
	"POST /oauth/register":                          {status: 201, body: args{"redirect_uris": []string{"https://agent.example/back"}}},
	"POST /oauth/token":                             {status: 400, body: "client_id={client}&grant_type=refresh_token&refresh_token=x"},
	"POST /oauth/revoke":                            {body: "client_id={client}&token=unknown"},
	"POST /oauth/device":                            {body: "client_id=groundplan-command"},
	"GET /login":                                    {reach: onVisible},
	"POST /login":                                   {reach: onVisible, body: "decision=deny&code=BCDF-GHJK"},
	"GET /oauth/authorize":                          {reach: onVisible, query: authorize},
	"POST /oauth/authorize":                         {reach: onOwned, status: 303, query: authorize, body: "decision=approve&plan={id}"},

	"GET /":         {reach: onVisible},
	"GET /plans":    {reach: onVisible},
	"POST /plans":   {reach: onVisible, status: 303, body: "name=New&repository=acme/shop"},
	"GET /settings": {reach: onVisible},
	"GET /choices":  {reach: onVisible},

	"POST /settings":                {reach: onVisible, status: 303},
	"POST /settings connect":        {reach: onVisible, status: 303},
	"POST /settings token":          {reach: onVisible, status: 303, body: "token={token}"},
	"POST /settings disconnect":     {reach: onVisible, status: 303},
	"POST /settings create-key":     {reach: onVisible, body: "name=k&days=1&scope=manage"},
	"POST /settings delete-account": {reach: onVisible, status: 303, body: "confirm=delete"},
	"POST /settings create-webhook": {reach: onVisible, body: "url=http://127.0.0.1:1/&event=plan.stale"},
	// A key, grant or webhook that is not the caller's counts as revoked already.
	"POST /settings delete-webhook": {reach: onVisible, status: 303, body: "id={webhook}"},
	"POST /settings revoke-key":     {reach: onVisible, status: 303, body: "id={key}"},
	"POST /settings revoke-grant":   {reach: onVisible, status: 303, body: "id={grant}"},

	"GET /plans/{id}":                    {reach: onOwned},
	"GET /plans/{id}/document":           {reach: onOwned},
	"GET /plans/{id}/conversation":       {reach: onOwned},
	"GET /plans/{id}/edit":               {reach: onOwned, role: editor},
	"GET /plans/{id}/source":             {reach: onOwned, query: "path=README.md"},
	"GET /plans/{id}/search":             {reach: onOwned, query: "q=Sells"},
	"GET /plans/{id}/history":            {reach: onOwned},
	"GET /plans/{id}/reads":              {reach: onOwned},
	"GET /plans/{id}/revisions":          {reach: onOwned},
	"GET /plans/{id}/drift":              {reach: onOwned},
	"GET /plans/{id}/handoff":            {reach: onOwned},
	"GET /plans/{id}/change":             {reach: onOwned, query: "against=main"},
	"GET /plans/{id}/pulse":              {reach: onOwned},
	"GET /plans/{id}/freshness":          {reach: onOwned},
	"GET /plans/{id}/excerpt":            {reach: onOwned, query: "path=README.md&from=1"},
	"GET /plans/{id}/tree":               {reach: onOwned},
	"GET /plans/{id}/files":              {reach: onOwned, query: "q=read"},
	"GET /plans/{id}/outline":            {reach: onOwned, query: "path=README.md"},
	"POST /plans/{id}/preview":           {reach: onOwned, body: "body=New"},
	"POST /plans/{id} assume":            {reach: onOwned, role: editor, status: 303, body: "assumption=New"},
	"POST /plans/{id} unassume":          {reach: onOwned, role: editor, status: 303, body: "base=1&index=0"},
	"POST /plans/{id}/edit":              {reach: onOwned, role: editor, status: 303, body: "base=1&body=New"},
	"POST /plans/{id}":                   {reach: onOwned, status: 303},
	"POST /plans/{id} confirm":           {reach: onOwned, role: editor, status: 303, body: "base=1&index=0"},
	"POST /plans/{id} correct":           {reach: onOwned, role: editor, status: 409, body: "base=1"}, // nothing is wrong
	"POST /plans/{id} catch-up":          {reach: onOwned, status: 303, body: "base=1"},
	"POST /plans/{id} review":            {reach: onOwned, role: editor, status: 303},
	"POST /plans/{id} restore":           {reach: onOwned, role: editor, status: 303, body: "base=1&number=1"},
	"POST /plans/{id} rename":            {reach: onOwned, role: editor, status: 303, body: "name=New"},
	"POST /plans/{id} step":              {reach: onOwned, role: editor, forPushers: true, status: 303, body: "step=s1&status=done"},
	"POST /plans/{id} archive":           {reach: onOwned, role: editor, status: 303},
	"POST /plans/{id} unarchive":         {reach: onOwned, role: editor, status: 303},
	"POST /plans/{id} succeed":           {reach: onOwned, role: editor, status: 303},
	"POST /plans/{id} succeed-elsewhere": {reach: onOwned, role: editor, status: 303, body: "branch=main"},
	"POST /plans/{id} delete":            {reach: onOwned, role: theOwner, status: 303},

	"POST /plans/{id}/conversation":       {reach: onOwned, status: 303},
	"POST /plans/{id}/conversation send":  {reach: onOwned, role: editor, status: 303, body: "message=New"},
	"POST /plans/{id}/conversation stop":  {reach: onOwned, role: editor, status: 303, body: "turn={turn}"},
	"POST /plans/{id}/conversation retry": {reach: onOwned, role: editor, status: 303, body: "turn={turn}"},

	"GET /inbox":                                  {reach: onVisible},
	"GET /inbox/unread":                           {reach: onVisible},
	"POST /inbox":                                 {reach: onVisible, status: 303},
	"GET /plans/{id}/sharing":                     {reach: onOwned, role: theOwner},
	"POST /plans/{id}/sharing":                    {reach: onOwned, role: theOwner, status: 303, body: "audience=writers&role=viewer"},
	"GET /plans/{id}/handover":                    {reach: onOwned, role: theOwner},
	"POST /plans/{id}/handover":                   {reach: onOwned, role: theOwner, status: 303, body: "login=grace"},
	"POST /plans/{id}/discussion":                 {reach: onOwned, status: 303},
	"POST /plans/{id}/discussion comment":         {reach: onOwned, role: commenter, status: 303, body: "body=New"},
	"POST /plans/{id}/discussion reply":           {reach: onOwned, role: commenter, status: 303, body: "comment={comment}&body=New"},
	"POST /plans/{id}/discussion resolve":         {reach: onOwned, role: commenter, status: 303, body: "comment={comment}"},
	"POST /plans/{id}/discussion reopen":          {reach: onOwned, role: commenter, status: 303, body: "comment={comment}"},
	"POST /plans/{id}/discussion edit":            {reach: onOwned, role: theOwner, status: 303, body: "comment={comment}&body=New"},
	"POST /plans/{id}/discussion remove":          {reach: onOwned, role: theOwner, status: 303, body: "comment={comment}"},
	"POST /plans/{id}/discussion dismiss":         {reach: onOwned, role: theOwner, status: 303, body: "review={review}"},
	"POST /plans/{id}/discussion ask-again":       {reach: onOwned, role: theOwner, status: 303, body: "login=pusher"},
	"POST /plans/{id}/discussion approve":         {reach: onOwned, role: commenter, status: 303, body: "revision=1"},
	"POST /plans/{id}/discussion request-changes": {reach: onOwned, role: commenter, status: 303, body: "revision=1"},
}

// planTools are called both over the API and over MCP.
var planTools = map[string]operation{
	"get_file_contents":   {reach: onOwned, needs: read, body: aFile},
	"get_overview":        {reach: onOwned, needs: read, body: args{}},
	"get_outline":         {reach: onOwned, needs: read, body: args{"path": "README.md"}},
	"find_symbol":         {reach: onOwned, needs: read, body: args{"name": "Total"}},
	"find_references":     {reach: onOwned, needs: read, body: args{"name": "Total"}},
	"search_code":         {reach: onOwned, needs: read, body: findShop},
	"find_files":          {reach: onOwned, needs: read, body: findShop},
	"list_files":          {reach: onOwned, needs: read, body: args{}},
	"list_refs":           {reach: onOwned, needs: read, body: args{}},
	"get_history":         {reach: onOwned, needs: read, body: args{}},
	"get_diff":            {reach: onOwned, needs: read, body: args{}},
	"get_blame":           {reach: onOwned, needs: read, body: aFile},
	"read_files":          {reach: onOwned, needs: read, body: args{"reads": []args{aFile}}},
	"get_issue":           {reach: onOwned, needs: read, body: args{"number": 1}},
	"get_file_at":         {reach: onOwned, needs: read, body: aFile},
	"review_citations":    {reach: onOwned, needs: read, body: args{}},
	"check_drift":         {reach: onOwned, needs: read, body: args{}},
	"get_working_file":    {reach: onOwned, needs: read, body: aFile, onCheckout: true},
	"get_working_changes": {reach: onOwned, needs: read, body: args{}, onCheckout: true},
	"list_comments":       {reach: onOwned, needs: read, body: args{}, withoutSource: true},
	"add_comment":         {reach: onOwned, needs: read | write, role: commenter, body: aComment},
	"check_change":        {reach: onOwned, needs: read, body: args{"ref": "main"}},
	"get_steps":           {reach: onOwned, needs: read, body: args{}, withoutSource: true},
	"update_step":         {reach: onOwned, needs: read | write, forPushers: true, body: args{"step": "s1", "status": "doing"}},
	"update_plan":         {reach: onOwned, needs: read | write, body: draft},
	"edit_plan":           {reach: onOwned, needs: read | write, body: anEdit},
}

// mcpOperations are the rest of what the MCP server offers.
var mcpOperations = map[string]operation{
	"POST /mcp":              {reach: onVisible, needs: read, body: mcpMessage("tools/list", args{})},
	"POST /mcp/":             {reach: onVisible, needs: read, body: mcpMessage("prompts/list", args{})},
	"MCP list_repositories":  {reach: onWholeAccount, needs: read, body: args{}},
	"MCP list_plans":         {reach: onVisible, needs: read, body: args{"view": "all"}},
	"MCP start_plan":         {reach: onWholeAccount, needs: read | write, body: args{"name": "New", "repository": "acme/shop"}},
	"MCP get_plan":           {reach: onOwned, needs: read, body: args{}},
	"MCP's prompt plan":      {reach: onVisible, needs: read, body: args{}},
	"MCP's prompt review":    {reach: onOwned, needs: read, body: args{}},
	"MCP's prompt implement": {reach: onOwned, needs: read, body: args{}},
}

// verdict is what a door makes of a caller.
type verdict string

const (
	allowed         verdict = "allowed"
	unauthenticated verdict = "unauthenticated"
	forbidden       verdict = "forbidden"
	notFound        verdict = "not found"
)

// verdictFor is the rule of access, stated apart from the code that enforces it.
func (r request) verdictFor(c caller) verdict {
	switch {
	case r.reach == onNothing:
		return allowed
	case c.doors&r.door == 0:
		return unauthenticated
	case c.scopes&r.needs != r.needs, r.reach == onWholeAccount && c.limited, r.inPerson && !c.inPerson:
		return forbidden
	case r.door == mcpDoor && r.onCheckout && !c.isOwner: // the tool is offered only to the checkout's account
		return forbidden
	case r.reach != onOwned:
	case c.role == noRole, !c.isOwner && (r.onCheckout || !r.namesPlan()):
		return notFound
	case r.forPushers && c.canPush:
	case c.role < r.role, r.role == noRole && r.needs&write != 0 && c.role < editor:
		return forbidden
	}
	return allowed
}

func (r request) namesPlan() bool { return strings.Contains(r.target+r.payload, "{id}") }

var (
	// failedAnyway finds a failure inside an answer whose status is that of a success.
	failedAnyway = regexp.MustCompile(`^\{"status":"not-|"isError":true|"error":\{"code"|` +
		`class="notice bad" role="alert">[^<]|class="notice" role="status">`)
	anyID = regexp.MustCompile(`[0-9a-f]{8}-[0-9a-f-]{27}`)
)

// verdictIn reads an answer. One that is none of the verdicts is returned as it is.
func (r request) verdictIn(answer apptest.Response) verdict {
	body := string(answer.Body)
	switch {
	case strings.Contains(body, `class="page-signin"`):
		return unauthenticated
	case answer.Status == r.status && !failedAnyway.MatchString(body):
		return allowed
	case answer.Status == http.StatusUnauthorized:
		return unauthenticated
	case answer.Status == http.StatusForbidden, r.door == mcpDoor && (strings.Contains(body, "unknown tool") || strings.Contains(body, "(forbidden)")):
		return forbidden
	case answer.Status == http.StatusNotFound, r.door == mcpDoor && strings.Contains(body, "no such plan"):
		return notFound
	}
	return verdict(http.StatusText(answer.Status) + ": " + body)
}

// TestAccessMatrix runs every operation of every door as every kind of caller.
func TestAccessMatrix(t *testing.T) {
	s, requests := newMatrixScene(t), matrixRequests()
	testkit.Equal(t, "operations with a row in the matrix", slices.Sorted(maps.Keys(requests)), s.operations())
	for _, name := range slices.Sorted(maps.Keys(requests)) {
		r := requests[name]
		try := func(c caller) {
			answer := s.send(r, c, s.owned)
			if got, want := r.verdictIn(answer), r.verdictFor(c); got != want {
				t.Errorf("%s, by %s: want %s, got %.600s", name, c.name, want, got)
			}
			for _, private := range s.hiddenFrom(c) {
				if strings.Contains(string(answer.Body), private) {
					t.Errorf("%s shows %q to %s", name, private, c.name)
				}
			}
			if r.verdictFor(c) == notFound && c.role == noRole {
				withoutIDs := func(a apptest.Response) string { return anyID.ReplaceAllString(string(a.Body), "") }
				testkit.Equal(t, name+" by "+c.name+", against unknown ids", withoutIDs(answer), withoutIDs(s.send(r, c, s.unknown)))
			}
		}
		var entitled []caller
		before := s.ownersRows()
		for _, c := range s.callers {
			if c.isNamed && r.changes && r.reach != onOwned { // what they do to their own accounts, the stranger shows
				continue
			}
			if (c.isOwner || c.role != noRole) && r.verdictFor(c) == allowed {
				entitled = append(entitled, c)
				continue
			}
			try(c)
			if r.changes && r.verdictFor(c) == allowed {
				s.restore(s.stranger)
			}
		}
		testkit.Equal(t, "the owner's rows, after "+name+" by those who may not change them", s.ownersRows(), before)
		for _, c := range entitled {
			try(c)
			if strings.HasSuffix(name, "/handover") && r.changes {
				s.restore(s.stranger)
			}
			if r.changes {
				s.restore(s.owner)
			}
		}
	}
	for _, sent := range s.GitHub.Requests(outside | githubfake.Git) {
		if !onlyReads(sent) {
			t.Errorf("an operation may have written to GitHub: %s %s %.200s", sent.Method, sent.Path, sent.Body)
		}
	}
}

func onlyReads(sent githubfake.Request) bool {
	switch {
	case sent.Surface == githubfake.MCP:
		return sent.Tool == "" || sent.Tool == "get_file_contents"
	case sent.Surface == githubfake.Git:
		return !strings.Contains(sent.Path+sent.Query.Encode(), "git-receive-pack")
	case sent.Path == githubfake.GraphQLPath:
		return !strings.Contains(sent.Body, "mutation")
	}
	return sent.Method == http.MethodGet
}

// request is an operation, ready to be sent through its door.
type request struct {
	operation
	door           door
	method, target string
	payload        string
	headers        []string
	changes        bool // whether the rows must be put back after it
}

// matrixRequests returns the matrix's rows by name.
func matrixRequests() map[string]request {
	requests := map[string]request{}
	add := func(name string, behind door, route string, op operation, body any) {
		r := request{operation: op, door: behind}
		r.method, r.target, _ = strings.Cut(route, " ")
		r.changes = r.method != http.MethodGet && op.needs != read
		if r.status == 0 {
			r.status = http.StatusOK
		}
		if op.query != "" {
			r.target += "?" + op.query
		}
		if form, isForm := body.(string); isForm {
			r.payload, r.headers = form, []string{"Content-Type", "application/x-www-form-urlencoded"}
		} else if body != nil {
			r.payload = apptest.JSON(body)
			r.headers = []string{"Content-Type", "application/json", "Accept", "application/json, text/event-stream"}
		}
		requests[name] = r
	}
	addMCP := func(name, method, called string, op operation) {
		arguments := maps.Clone(op.body.(args))
		if op.reach == onOwned {
			arguments["planId"] = "{id}"
		}
		add(name, mcpDoor, "POST /mcp", op, mcpMessage(method, args{"name": called, "arguments": arguments}))
	}
	for route, op := range apiOperations {
		add(route, apiDoor, route, op, op.body)
	}
	for name, op := range pageOperations {
		words, body := strings.Fields(name), op.body
		if len(words) == 3 {
			fields, _ := body.(string)
			body = url.Values{"do": {words[2]}}.Encode() + "&" + fields
		}
		add(name, pageDoor, words[0]+" "+words[1], op, body)
	}
	for tool, op := range planTools {
		add("API "+tool, apiDoor, "POST /api/plans/{id}/tools/"+tool, op, op.body)
		addMCP("MCP "+tool, "tools/call", tool, op)
	}
	for name, op := range mcpOperations {
		if tool, isTool := strings.CutPrefix(name, "MCP "); isTool {
			addMCP(name, "tools/call", tool, op)
		} else if prompt, isPrompt := strings.CutPrefix(name, "MCP's prompt "); isPrompt {
			addMCP(name, "prompts/get", prompt, op)
		} else {
			add(name, mcpDoor, name, op, op.body)
		}
	}
	return requests
}

// Every way of reading asks GitHub, however much of the answer the replica has at hand.
func TestNothingIsReadOnceGitHubSaysNo(t *testing.T) {
	s, requests := newMatrixScene(t), matrixRequests()
	owner := s.callers[slices.IndexFunc(s.callers, func(c caller) bool { return c.name == "a session" })]
	reads := []string{
		"GET /api/plans/{id}/drift", "GET /api/plans/{id}/coverage", "POST /api/plans/{id}/successor",
		"GET /plans/{id}/source", "GET /plans/{id}/search", "GET /plans/{id}/history", "GET /plans/{id}/drift", "GET /plans/{id}/change",
		"GET /plans/{id}/excerpt", "GET /plans/{id}/tree", "GET /plans/{id}/files", "GET /plans/{id}/outline",
	}
	for tool, op := range planTools {
		if op.needs == read && !op.onCheckout && !op.withoutSource {
			reads = append(reads, "API "+tool)
		}
	}
	for _, name := range reads {
		testkit.Equal(t, name, requests[name].verdictIn(s.send(requests[name], owner, s.owned)), allowed)
	}
	s.repo.Withdraw(s.onGitHub)
	for _, name := range reads {
		answer := string(s.send(requests[name], owner, s.owned).Body)
		if !strings.Contains(answer, "was withdrawn") || strings.Contains(answer, "Sells things") {
			t.Errorf("%s, after access was withdrawn: %.600s", name, answer)
		}
	}
}
