package web

import "html/template"

// icons are strokes on a square of 16.
var icons = map[string]template.HTML{
	"file":     "M4 1.75h5l3.5 3.5v9h-8.5zM9 2v3.5h3.5",
	"folder":   "M1.75 3.25h4l1.5 2h7v7.5h-12.5z",
	"check":    "M3 8.5l3.25 3.25 6.75-7.5",
	"alert":    "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.01",
	"branch":   "M4.5 2v12M11.5 3v2c0 3-7 2-7 6",
	"up":       "M4 10l4-4 4 4",
	"down":     "M4 6l4 4 4-4",
	"list":     "M2.5 4h11M2.5 8h11M2.5 12h7",
	"changes":  "M8 2.5v7M4.5 6h7M4.5 13h7",
	"clock":    "M8 2a6 6 0 1 0 .01 0zM8 5v3.25l2 1.25",
	"dash":     "M4.5 8h7",
	"close":    "M4 4l8 8M12 4l-8 8",
	"more":     "M3 8h.5M7.75 8h.5M12.5 8h.5",
	"external": "M6.5 3.5h-3v9h9v-3M9 2.5h4.5v4.5M13.5 2.5l-6 6",
}

func icon(name string) template.HTML {
	return `<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d="` + icons[name] + `"/></svg>`
}
