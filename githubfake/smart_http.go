package githubfake

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// gitRoute splits the path of a request for Git over HTTP into OWNER/NAME and what is asked of it.
func gitRoute(path string) (fullName, service string, ok bool) {
	for _, service := range []string{"/info/refs", "/git-upload-pack"} {
		if name, found := strings.CutSuffix(path, service); found && strings.Count(name, "/") == 2 {
			return strings.TrimSuffix(name[1:], ".git"), service, true
		}
	}
	return "", "", false
}

// serveGit serves fetches through git upload-pack. As on GitHub, the token is the password, a
// former name redirects, any commit can be asked for by id, and no API quota is spent.
func (f *Fake) serveGit(w http.ResponseWriter, r *http.Request) {
	name, service, _ := gitRoute(r.URL.Path)
	_, token, _ := r.BasicAuth()
	c := &call{fake: f, request: r, surface: Git, origin: origin(r)}
	known := c.authenticate(token)
	repo, visible := c.open(f.Repo(name))
	switch {
	case !known || !visible && token == "":
		w.Header().Set("WWW-Authenticate", `Basic realm="GitHub"`)
		http.Error(w, "Invalid username or token.", http.StatusUnauthorized)
	case !visible:
		http.Error(w, "Repository not found.", http.StatusNotFound)
	case repo.refusesGit():
		http.Error(w, "Access to this repository is refused.", http.StatusForbidden)
	case !strings.EqualFold(repo.state.fullName(), name):
		http.Redirect(w, r, "/"+repo.state.fullName()+".git"+service+"?"+r.URL.RawQuery, http.StatusMovedPermanently) //nolint:gosec // on this host
	default:
		if err := repo.uploadPack(w, service == "/info/refs"); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	}
}

func (c *repoCall) uploadPack(w http.ResponseWriter, advertise bool) error {
	s, err := c.repo.currentStore()
	if err != nil {
		return err
	}
	protocol := c.request.Header.Get("Git-Protocol")
	command := gitCommand(s.dir, "-c", "uploadpack.allowFilter=true", "-c", "uploadpack.allowAnySHA1InWant=true",
		"-c", "safe.directory=*", "upload-pack", "--stateless-rpc")
	command.Env, command.Stdout = append(command.Env, "GIT_PROTOCOL="+protocol), w
	if advertise {
		if err := s.showBranch(c.state.defaultBranch); err != nil {
			return err
		}
		w.Header().Set("Content-Type", "application/x-git-upload-pack-advertisement")
		if !strings.Contains(protocol, "version=2") {
			_, _ = io.WriteString(w, "001e# service=git-upload-pack\n0000")
		}
		command.Args = append(command.Args, "--advertise-refs")
	} else {
		wants, err := readGitRequest(c.request)
		if err != nil {
			return err
		}
		w.Header().Set("Content-Type", "application/x-git-upload-pack-result")
		if gone := s.droppedIn(wants); gone != "" {
			refusal := "ERR upload-pack: not our ref " + gone
			_, err := fmt.Fprintf(w, "%04x%s", len(refusal)+4, refusal)
			return err
		}
		command.Stdin = bytes.NewReader(wants)
	}
	command.Args = append(command.Args, s.dir)
	_ = command.Run() // a failure has reached the client as part of the protocol
	return nil
}

func readGitRequest(r *http.Request) ([]byte, error) {
	if r.Header.Get("Content-Encoding") != "gzip" {
		return io.ReadAll(r.Body)
	}
	body, err := gzip.NewReader(r.Body)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(body, maxRequestBytes))
}

// showBranch writes a followed folder's branch where git itself looks for it, so that it can be cloned.
func (s *store) showBranch(branch string) error {
	s.updating.Lock()
	defer s.updating.Unlock()
	tip, err := s.tip(branch)
	if err != nil || tip == nil || s.upstream == nil {
		return err
	}
	_, err = runGit(s.dir, "update-ref", branchRef(branch), tip.id)
	return err
}

func (s *store) droppedIn(wants []byte) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for id := range s.dropped {
		if bytes.Contains(wants, []byte("want "+id)) {
			return id
		}
	}
	return ""
}
