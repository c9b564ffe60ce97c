package offline

// LinkOf returns the link of a plan that is a file or a folder, or the zero one if it has none.
func LinkOf(name string) (Link, error) {
	files, err := ReadPlan(name)
	if err != nil {
		return Link{}, err
	}
	return linkAmong(files)
}

func linkAmong(files []File) (link Link, err error) {
	for i := 0; i < len(files) && err == nil && link == (Link{}); i++ {
		link, err = files[i].Link()
	}
	return link, err
}
