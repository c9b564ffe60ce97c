package plan

import (
	"slices"

	"github.com/groundplan/groundplan/internal/account/connection"
)

// Role is what someone may do with a plan. The empty one allows nothing.
type Role string

// The roles. Each may do all that those before it may.
const (
	Viewer    Role = "viewer"
	Commenter Role = "commenter"
	Editor    Role = "editor"
	Owner     Role = "owner"
)

var roles = []Role{Viewer, Commenter, Editor, Owner}

// Includes reports whether the role may do all that another may.
func (r Role) Includes(other Role) bool { return slices.Index(roles, r) >= slices.Index(roles, other) }

func greater(a, b Role) Role {
	if a.Includes(b) {
		return a
	}
	return b
}

// Audience is who has a plan without being named.
type Audience string

// The audiences.
const (
	Private Audience = "private"
	Writers Audience = "writers" // those who can push to the repository
	Readers Audience = "readers"
)

// Reach is a plan's audience, and its role.
type Reach struct {
	Audience Audience
	Role     Role
	// IsPublic says that the repository was public when its readers became the audience, so that the owner meant everyone.
	IsPublic bool
	// IsInternal says likewise that it was internal or public, so that they meant at least its whole enterprise.
	IsInternal bool
}

// IsAsMeant reports whether a repository's readers are no wider a circle than when they became the audience.
func (r Reach) IsAsMeant(rights connection.Rights) bool {
	return r.IsPublic || rights.IsPrivate && (r.IsInternal || !rights.IsInternal)
}

// roleOf returns the role of someone who is not the owner, given their role by name and their rights in the repository.
func (r Reach) roleOf(named Role, rights connection.Rights) Role {
	switch {
	case !rights.CanRead:
		return ""
	case r.Audience == Private:
		return named
	// Once a repository is opened up, GitHub no longer tells its former readers from the new ones. Only its writers are left.
	case rights.CanPush, r.Audience == Readers && r.IsAsMeant(rights):
		return greater(named, r.Role)
	}
	return named
}
