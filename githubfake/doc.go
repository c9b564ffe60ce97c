// Package githubfake is a stand-in for GitHub: its REST API, OAuth pages, Git over HTTP and read-only
// MCP endpoint, served over real Git repositories. Of GraphQL it answers only a blame query.
// The only requests that change a repository are those that open, edit and merge a pull request, and that write a comment.
//
// It is laid out like GitHub Enterprise Server on one host, with REST under
// /api/v3 and MCP at /mcp/x/repos/readonly. The MCP endpoint repeats what
// github-mcp-server was recorded answering, faults included.
//
//	gh := githubfake.Start(t, githubfake.Options{})
//	ada := gh.AddUser("ada")
//	repo := gh.MustAddRepo(githubfake.RepoOptions{
//		Name:    "acme/shop",
//		Private: true,
//		Members: []*githubfake.User{ada},
//		Source:  githubfake.Files(githubfake.Text("README.md", "# Shop\n")),
//	})
//	token := ada.NewToken(githubfake.Classic)
//	// Point the code under test at gh.URL() and gh.MCPURL(), then:
//	repo.MustPush("main", githubfake.Text("README.md", "# Moved\n"))
//	gh.Inject(githubfake.Fault{Surface: githubfake.MCP, Status: 502, Times: 1})
//	gh.Revoke(token)
//
// Everything is safe for concurrent use. The package needs git on PATH, writes
// only to a temporary folder of its own, and makes no network requests.
package githubfake
