//go:build unix

package localpg

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"os/user"
	"strconv"
	"syscall"
)

const nobodyID = 65534

// identity is the user that PostgreSQL's programs run as. They refuse to run as
// root, so root borrows another. The zero value is the current user.
type identity struct{ UID, GID uint32 }

// identityFor chooses who runs the cluster at path, which need not exist yet.
func identityFor(cluster string) identity {
	if !isRoot() {
		return identity{}
	}
	if info, err := os.Stat(cluster); err == nil && ownerOf(info).UID != 0 {
		return ownerOf(info)
	}
	for _, name := range []string{"postgres", "_postgres", "nobody"} {
		u, err := user.Lookup(name)
		if err != nil {
			continue
		}
		uid, uidErr := strconv.ParseUint(u.Uid, 10, 32)
		gid, gidErr := strconv.ParseUint(u.Gid, 10, 32)
		if errors.Join(uidErr, gidErr) == nil && uid != 0 {
			return identity{UID: uint32(uid), GID: uint32(gid)}
		}
	}
	return identity{UID: nobodyID, GID: nobodyID}
}

func ownerOf(info fs.FileInfo) identity {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return identity{}
	}
	return identity{UID: stat.Uid, GID: stat.Gid}
}

func (id identity) borrowed() bool { return id.UID != 0 }

// own hands the folder at path to a borrowed identity, unless it has it already.
// The contents go first, so an interrupted call is taken up again by the next.
func (id identity) own(path string) error {
	if !id.borrowed() {
		return nil
	}
	if info, err := os.Stat(path); err != nil || ownerOf(info).UID == id.UID {
		return err
	}
	root, err := os.OpenRoot(path)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	err = fs.WalkDir(root.FS(), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		return root.Lchown(name, int(id.UID), int(id.GID))
	})
	if err != nil {
		return err
	}
	return os.Chown(path, int(id.UID), int(id.GID))
}

// command prepares a PostgreSQL program to run as id, in a process group of its
// own that is killed whole if ctx ends.
func (id identity) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = "/"
	cmd.Env = environment()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if id.borrowed() {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: id.UID, Gid: id.GID}
	}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}

// clusterCommand is command for a program that works on the open cluster
// folder. The program and all its children hold running.
func (id identity) clusterCommand(ctx context.Context, cluster *os.File, running *lock, program string, args ...string) *exec.Cmd {
	cmd := id.command(ctx, program, args...)
	cmd.ExtraFiles = []*os.File{cluster, running.file}
	path := cluster.Name()
	if id.borrowed() {
		path = inheritedPath(firstExtraFD, path)
	}
	cmd.Env = append(cmd.Env, "PGDATA="+path)
	return cmd
}

// environment keeps the caller's secrets and PG* settings from the server.
func environment() []string {
	env := []string{"LC_ALL=C", "TZ=UTC"}
	for _, name := range []string{"PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"} {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return env
}
