package github

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/groundplan/groundplan/githubfake"
	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestLargeAnswersAreDecodedInTheAccountsTurn(t *testing.T) {
	fake, processor := githubfake.Start(t, githubfake.Options{}), limit.NewProcessor()
	files := []githubfake.File{githubfake.Text("small.txt", "small\n"), githubfake.Text("large.txt", strings.Repeat("large\n", 20_000))}
	for i := range 500 {
		files = append(files, githubfake.Text(fmt.Sprint("many/", i), "small\n"))
	}
	repo := fake.MustAddRepo(githubfake.RepoOptions{Name: "acme/shop", Source: githubfake.Files(files...)})
	access := source.Access{
		Pin:        source.Pin{Repository: source.Repository{ID: repo.ID(), Owner: "acme", Name: "shop"}, Commit: source.ObjectID(repo.Head())},
		Credential: source.NewCredential("ada", fake.AddUser("ada").NewToken(githubfake.Classic)),
	}
	host, _ := ParseHost(fake.URL(), fake.MCPURL())
	client := NewClient(Options{Host: host, Timeout: time.Minute, Processor: processor})
	defer client.Close()
	endpoint, _ := client.MCP()
	// succeed reports whether a file over MCP and a tree over REST are each answered in time.
	succeed := func(patience time.Duration, file string, wholeTree bool) [2]bool {
		processor.NoteRequest("grace")
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		var overMCP, overREST error
		var asking sync.WaitGroup
		asking.Go(func() { _, overMCP = endpoint.Contents(ctx, access, file) })
		_, _, overREST = client.Tree(ctx, access, access.Commit, wholeTree)
		asking.Wait()
		return [2]bool{overMCP == nil, overREST == nil}
	}
	testkit.Equal(t, "large ones, with nothing else to do", succeed(time.Minute, "large.txt", true), [2]bool{true, true})

	var begun, working sync.WaitGroup
	finish := make(chan struct{})
	for range max(1, runtime.GOMAXPROCS(0)/2) {
		begun.Add(1)
		working.Go(func() {
			_ = processor.For("ada").Run(t.Context(), func() error {
				begun.Done()
				<-finish
				return nil
			})
		})
	}
	begun.Wait()
	testkit.Equal(t, "small ones, beside heavy work", succeed(time.Minute, "small.txt", false), [2]bool{true, true})
	testkit.Equal(t, "large ones, beside it", succeed(500*time.Millisecond, "large.txt", true), [2]bool{false, false})
	close(finish)
	working.Wait()
	testkit.Equal(t, "large ones, after it", succeed(time.Minute, "large.txt", true), [2]bool{true, true})
}
