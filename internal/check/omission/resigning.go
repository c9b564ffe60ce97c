package omission

import (
	"slices"

	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/code"
	"github.com/groundplan/groundplan/internal/check/uses"
)

// resigning is a function's signature before and after a plan.
type resigning struct {
	claim.Reshaping
	before code.Signature
	// after is nil if the plan does not give it.
	after *code.Signature
	// hasDefaults says that the language lets a parameter have one, and isCompiled that it holds a call to the types.
	hasDefaults, isCompiled bool
	// mayIgnoreArguments says that it lets an override take fewer than it is given.
	mayIgnoreArguments bool
}

func resigningOf(d uses.Definition, shape claim.Reshaping) resigning {
	extension := claim.Extension(d.Path)
	r := resigning{Reshaping: shape, before: d.Signature(), hasDefaults: !slices.Contains([]string{"go", "rs", "java", "c"}, extension)}
	r.isCompiled = !r.hasDefaults || slices.Contains([]string{"kt", "cs", "swift"}, extension)
	r.mayIgnoreArguments = uses.AreAkin(d.Path, "any.js")
	if shape.Parameters != nil {
		r.after = new(code.SignatureOf(d.Path, shape.Parameters))
	} else if at := r.before.Index(shape.Drops); shape.Drops != "" && at >= 0 && !shape.Adds {
		r.after = new(r.before)
		r.after.Parameters = slices.Delete(slices.Clone(r.before.Parameters), at, at+1)
	}
	return r
}

// breaksNothing reports whether all that the plan says is that it adds an optional parameter. Where the language has no defaults, even
// one that may be nil must be passed.
func (r resigning) breaksNothing() bool { return r.after == nil && r.IsOptional && r.hasDefaults }

// isOpen reports whether the plan adds a parameter, and does not say whether that will have a default.
func (r resigning) isOpen() bool {
	return r.after == nil && (r.Adds && r.hasDefaults && !r.IsRequired || r.IsOptional)
}

// breaks reports whether a use cannot stay as it is.
func (r resigning) breaks(use uses.Use) bool {
	switch {
	case use.Role == uses.Imports || use.Role == uses.Refers:
		return false
	case r.after == nil:
		return true
	case use.Role == uses.Overrides && r.mayIgnoreArguments:
		return len(use.Arguments) > len(r.after.Parameters) || r.shifts(len(use.Arguments))
	case use.Role != uses.Calls:
		isLonger := len(r.after.Parameters) != len(r.before.Parameters) && (r.isCompiled || len(r.after.Parameters) < len(r.before.Parameters))
		return isLonger || r.after.Required() > r.before.Required() || r.shifts(len(r.before.Parameters))
	}
	call := r.after.CallOf(use.Arguments)
	fallsIntoRest := r.isCompiled && r.after.TakesMore && len(r.after.Parameters) < min(call.Positional, len(r.before.Parameters))
	return !r.after.Takes(call) || r.shifts(call.Positional) || fallsIntoRest
}

// shifts reports whether one of the first parameters is to be another than it is: not just under a new name, but with a new meaning.
func (r resigning) shifts(count int) bool {
	for i := range min(count, len(r.before.Parameters), len(r.after.Parameters)) {
		old, next := r.before.Parameters[i], r.after.Parameters[i]
		isMoved := old.Name != next.Name && old.Name != "" && next.Name != "" && (r.after.Index(old.Name) >= 0 || r.before.Index(next.Name) >= 0)
		if isMoved || r.isCompiled && old.Type != "" && next.Type != "" && old.Type != next.Type {
			return true
		}
	}
	return false
}
