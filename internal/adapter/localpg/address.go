//go:build unix

package localpg

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// OwnerRole is the ordinary role behind Server.URL.
const OwnerRole = "groundplan"

const (
	adminRole    = "postgres"
	databaseName = "groundplan"
	port         = "5432" // only a part of the socket's name
	socketPrefix = "groundplan-pg-"
)

// address is what a process needs to know to join a running server.
type address struct {
	SocketDir string `json:"socketDir"`
	BinDir    string `json:"binDir"`
}

// newAddress makes a socket folder and records it in home. The folder's
// permissions are the server's only authentication. It is apart from the data
// because a socket's path has room for about 100 bytes.
func newAddress(home folder, binDir string, as identity) (address, error) {
	if stale, err := readAddress(home); err == nil {
		_ = os.RemoveAll(stale.SocketDir)
	}
	dir, err := os.MkdirTemp("/tmp", socketPrefix)
	if err != nil {
		if dir, err = os.MkdirTemp("", socketPrefix); err != nil {
			return address{}, fmt.Errorf("make a socket folder: %w", err)
		}
	}
	addr := address{SocketDir: dir, BinDir: binDir}
	if err := errors.Join(as.own(dir), addr.write(home)); err != nil {
		_ = os.Remove(dir)
		return address{}, err
	}
	return addr, nil
}

func (a address) write(home folder) error {
	data, err := json.Marshal(a)
	if err != nil {
		return err
	}
	return os.WriteFile(home.addressFile(), data, 0o600)
}

// readAddress returns the recorded address if its socket folder is still ours.
// The record outlives the server, and anyone can reuse a name under /tmp.
func readAddress(home folder) (address, error) {
	data, err := os.ReadFile(home.addressFile())
	if err != nil {
		return address{}, err
	}
	var addr address
	if err := json.Unmarshal(data, &addr); err != nil {
		return address{}, fmt.Errorf("read %s: %w", home.addressFile(), err)
	}
	socketDir, err := os.Lstat(addr.SocketDir)
	if err != nil {
		return address{}, err
	}
	cluster, err := os.Stat(home.cluster())
	if err != nil {
		return address{}, err
	}
	if !socketDir.IsDir() || !strings.HasPrefix(filepath.Base(addr.SocketDir), socketPrefix) ||
		ownerOf(socketDir).UID != ownerOf(cluster).UID {
		return address{}, fmt.Errorf("%s is not this server's socket folder", addr.SocketDir)
	}
	return addr, nil
}

// url spells out the port and TLS mode so that PGPORT and PGSSLMODE do not apply.
func (a address) url(role, database string) string {
	query := url.Values{"host": {a.SocketDir}, "port": {port}, "sslmode": {"disable"}}
	u := url.URL{
		Scheme:   "postgres",
		User:     url.User(role),
		Path:     "/" + database,
		RawQuery: strings.ReplaceAll(query.Encode(), "+", "%20"), // libpq reads "+" literally
	}
	return u.String()
}

func (a address) ping(ctx context.Context) error {
	conn, err := pgconn.Connect(ctx, a.url(adminRole, "postgres"))
	if err != nil {
		return err
	}
	return conn.Close(ctx)
}
