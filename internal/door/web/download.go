package web

import (
	"net/http"

	"github.com/groundplan/groundplan/internal/door/download"
)

type downloadPage struct {
	*download.Shelf
	Service string
	// Example is the binary that the commands on the page install.
	Example string
}

func showDownloads(v visit) error {
	return render(v, http.StatusOK, "download", downloadPage{v.Downloads, v.SignIn.PublicURL, download.OwnName()})
}
