package api

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/groundplan/groundplan/internal/base/fault"
	"github.com/groundplan/groundplan/internal/base/limit"
	"github.com/groundplan/groundplan/internal/door/download"
)

// Downloads need no account, so they are bounded apart from all else.
const (
	downloadsPerAddress = 8
	downloadsAtOnce     = 64
	downloadTimeout     = 10 * time.Minute
)

func (s *server) GetChecksums(c echo.Context) error {
	list, err := s.Downloads.Checksums()
	if err != nil {
		return err
	}
	return c.String(http.StatusOK, list)
}

func (s *server) Download(c echo.Context, name string) error {
	file, isOffered := s.Downloads.Find(name)
	if !isOffered {
		return fault.New(fault.NotFound, "This service offers no such file. /download/%s lists those that it does.", download.Checksums)
	}
	leaveAddress, isFree := s.downloadsByAddress.Try(s.Gate.Address(c.Request()))
	if !isFree {
		return limit.Downloads.Refuse(ctx(c), fault.Busy("This address has too many downloads under way."))
	}
	defer leaveAddress()
	if !s.downloads.TryAcquire(1) {
		return limit.Downloads.Refuse(ctx(c), fault.Busy("The service has too many downloads under way."))
	}
	defer s.downloads.Release(1)
	sum, err := file.SHA256()
	if err != nil {
		return err
	}
	_ = http.NewResponseController(c.Response().Writer).SetWriteDeadline(time.Now().Add(downloadTimeout)) // or else the server's own holds
	header := c.Response().Header()
	header.Set(echo.HeaderContentType, echo.MIMEOctetStream)
	header.Set(echo.HeaderContentDisposition, `attachment; filename="`+file.Name+`"`)
	header.Set("ETag", `"`+sum+`"`)
	http.ServeContent(c.Response(), c.Request(), "", time.Time{}, file.Content())
	return nil
}
