package rule

import (
	"fmt"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/repo/clone"
)

var partialClone = &Rule{
	ID: "partial-clone", Severity: citation.Note,
	Doc: "A partial clone lacks some files, so lines and names in them are not checked, and unknown names are not reported.",
	Run: func(pass *Pass) {
		if pass.Unfetched > 0 {
			pass.Remark(Remark{Message: fmt.Sprintf("This partial clone has not fetched %s, so unknown names are not reported. %s",
				citation.Counted(pass.Unfetched, "file"), clone.HowToFetchAll)})
		}
	},
}
