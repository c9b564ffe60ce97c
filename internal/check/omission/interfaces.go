package omission

import (
	"iter"
	"slices"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/uses"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// maxInterfaces is how many of a plan's orders and listings are tried for a new method of an interface.
const maxInterfaces = 200

// extension is a member that a plan may add to a type.
type extension struct {
	at            claim.At
	owner, member string
	// files may have the type. With none of them, it is the one file that defines it.
	files []string
}

// extensions returns what a plan's sentences add to the types that they name, and then the members that read finds in each listing.
func (p *Plan) extensions(read func(claim.Listing) iter.Seq2[string, []string]) (all []extension) {
	for _, order := range p.Orders {
		if order.Deed == claim.Defines && order.Owner != "" && !order.IsDoubted && !order.IsOptional && !p.IsBackground(order.Text, order.Line) {
			all = append(all, extension{order.At, order.Owner, order.Name.Word(), p.FilesAt(order.Text, order.Files)})
		}
	}
	for _, listing := range p.Listings {
		if listing.IsDoubted || listing.IsTest || p.IsBackground(listing.Text, listing.Line) || len(all) > maxInterfaces {
			continue
		}
		for owner, members := range read(listing) {
			for _, member := range members {
				all = append(all, extension{listing.At, owner, member, p.FilesAt(listing.Text, listing.Files)})
			}
		}
	}
	return all[:min(len(all), maxInterfaces)]
}

func methodsIn(listing claim.Listing) iter.Seq2[string, []string] {
	return func(yield func(string, []string) bool) {
		for _, listed := range uses.InterfacesInListing("."+listing.Extension, listing.Code, listing.Names) {
			if !yield(listed.Name, listed.Methods) {
				return
			}
		}
	}
}

func (p *Plan) additions() []extension {
	return p.extensions(func(listing claim.Listing) iter.Seq2[string, []string] {
		return func(yield func(string, []string) bool) {
			for _, listed := range uses.TypesInListing("."+listing.Extension, listing.Code) {
				if !yield(listed.Name, listed.Members) {
					return
				}
			}
		}
	})
}

// newMethods returns a break for each interface that gets a method which all its implementations must have.
func (p *Plan) newMethods(finder *uses.Finder) (breaks []Break) {
	var planned []string
	for _, c := range p.Changes {
		if c.IsOfFile() && c.Exists && claim.IsProgram(c.Path) && len(planned) < maxInterfaces {
			planned = append(planned, c.Path)
		}
	}
	all, isDone := p.extensions(methodsIn), map[string]bool{}
	if len(all) > 0 {
		finder.Load(planned...)
	}
	finder.Seek(homeless(all)...)
	for _, e := range all {
		for _, file := range slices.Concat(e.files, planned, soleHome(e, finder)) {
			extended, exists := finder.InterfaceIn(file, e.owner)
			if !exists {
				continue
			}
			if key := file + " " + e.owner; !isDone[key] && !extended.Has(e.member) && p.isRequiredMethod(e, extended) {
				isDone[key] = true
				breaks = append(breaks, Break{
					At: e.at, Signal: Unfulfilled, Path: file, Symbol: e.owner, Fate: "to which the plan adds " + citation.Code(e.member),
					isLikely: extended.MayHaveDefaults(),
					Words:    extended.Words(), Find: func() uses.Found { return finder.Implementers(extended, e.member) },
				})
			}
			break
		}
	}
	return breaks
}

// homeless returns the first types that get a member, and for which the plan names no file.
func homeless(all []extension) (owners []string) {
	for _, e := range all {
		if len(e.files) == 0 && len(owners) < maxWords && !slices.Contains(owners, e.owner) {
			owners = append(owners, e.owner)
		}
	}
	return owners
}

// soleHome returns the one file that defines such a type, if it was sought.
func soleHome(e extension, finder *uses.Finder) []string {
	if len(e.files) > 0 || !finder.WasSought(e.owner) {
		return nil
	}
	if definers := finder.Definers(symbol.Name{Last: e.owner}); len(definers) == 1 {
		return []string{definers[0].Path}
	}
	return nil
}

// isRequiredMethod reports whether what is added is a method, and no listing gives it a body in the interface or makes it optional.
func (p *Plan) isRequiredMethod(e extension, extended uses.Interface) bool {
	for _, listing := range p.Listings {
		for _, listed := range uses.InterfacesInListing("."+listing.Extension, listing.Code, nil) {
			if listed.Name == e.owner && listed.Has(e.member) {
				return slices.Contains(listed.Methods, e.member)
			}
		}
	}
	return extended.HasOnlyMethods() || slices.ContainsFunc(p.Listings, func(l claim.Listing) bool { return l.At == e.at }) ||
		slices.ContainsFunc(p.Orders, func(o claim.Order) bool { return o.At == e.at && o.IsDefinition })
}
