package app_test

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
