package githubfake

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
)

// errMissing reports an object, ref or path that the repository does not have.
var errMissing = errors.New("not in the repository")

// gitCommand runs git without the user's environment, configuration or any
// transport. Naming the Git directory skips discovery, and with it the
// safe.directory check on a folder that another user owns.
func gitCommand(gitDir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(context.Background(), "git", args...)
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"),
		"LC_ALL=C",
		"GIT_DIR=" + gitDir,
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_CONFIG_GLOBAL=" + os.DevNull,
		"GIT_ALLOW_PROTOCOL=",
		"GIT_NO_LAZY_FETCH=1",
		"GIT_NO_REPLACE_OBJECTS=1",
		"GIT_LITERAL_PATHSPECS=1",
		"GIT_OPTIONAL_LOCKS=0",
	}
	return cmd
}

// runGit returns what git printed, less the final newline.
func runGit(gitDir string, args ...string) (string, error) {
	return output(gitCommand(gitDir, args...))
}

func output(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", cmd.Args[1], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

// catFile is a long-lived git cat-file, started on first use and again after a
// failure. It sees objects and refs that appear while it runs.
type catFile struct {
	dir      string
	withData bool

	mu     sync.Mutex
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	closed bool
}

// get looks up an object id or a full ref, which the caller has checked: git
// would take anything else for a revision expression.
func (c *catFile) get(name string) (object, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return object{}, errClosed
	}
	obj, err := c.ask(name)
	if err != nil && !errors.Is(err, errMissing) {
		c.stop()
		return object{}, fmt.Errorf("git cat-file %s: %w", name, err)
	}
	return obj, err
}

func (c *catFile) ask(name string) (object, error) {
	if c.cmd == nil {
		if err := c.start(); err != nil {
			return object{}, err
		}
	}
	if _, err := io.WriteString(c.in, name+"\n"); err != nil {
		return object{}, err
	}
	line, err := c.out.ReadString('\n')
	if err != nil {
		return object{}, err
	}
	fields := strings.Split(strings.TrimSuffix(line, "\n"), " ")
	if len(fields) != 3 { // "NAME missing" or "NAME ambiguous"
		return object{}, errMissing
	}
	obj := object{id: fields[0], kind: objectKind(fields[1])}
	if obj.size, err = strconv.Atoi(fields[2]); err != nil || !c.withData {
		return obj, err
	}
	data := make([]byte, obj.size+1) // a newline follows
	_, err = io.ReadFull(c.out, data)
	obj.data = data[:obj.size]
	return obj, err
}

func (c *catFile) start() error {
	mode := "--batch-check"
	if c.withData {
		mode = "--batch"
	}
	cmd := gitCommand(c.dir, "cat-file", mode)
	in, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	c.cmd, c.in, c.out = cmd, in, bufio.NewReader(out)
	return nil
}

func (c *catFile) stop() {
	if c.cmd == nil {
		return
	}
	// The process only reads, so how it ends does not matter.
	_ = c.in.Close()
	_ = c.cmd.Process.Kill()
	_ = c.cmd.Wait()
	c.cmd = nil
}

func (c *catFile) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	c.stop()
}
