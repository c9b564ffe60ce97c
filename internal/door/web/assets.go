package web

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"io/fs"
	"net/http"
	"time"
)

// styleSheet is the asset that all the files of the folder styles make, in the order of their names.
const styleSheet = "app.css"

// assets serves the scripts and styles. Any site may load them, since a module needs that leave. A browser asks each time whether
// its copy is current, so that a page never meets the scripts of another release.
func assets() http.Handler {
	contents := map[string][]byte{}
	// What is embedded can always be read.
	scripts, _ := fs.ReadDir(files, "assets")
	for _, script := range scripts {
		contents[script.Name()], _ = files.ReadFile("assets/" + script.Name())
	}
	styles, _ := fs.ReadDir(files, "styles")
	for _, style := range styles {
		rules, _ := files.ReadFile("styles/" + style.Name())
		contents[styleSheet] = append(contents[styleSheet], rules...)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := r.PathValue("file")
		content, exists := contents[name]
		if !exists {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("ETag", fmt.Sprintf(`W/"%x"`, crc32.ChecksumIEEE(content)))
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
	})
}
