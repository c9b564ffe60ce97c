package checkout

import "github.com/groundplan/groundplan/internal/repo/source"

func missing() error {
	return source.Refuse(source.NotFound, "The working tree has no such file now.").Because(source.NotInWorkingTree)
}

func link() error {
	return source.Refuse(source.IsSymlink,
		"In the working tree the path, or a folder on it, is a symbolic link, which is never followed. Read the target by its own path.")
}

func nested() error {
	return source.Refuse(source.IsSubmodule,
		"In the working tree the path belongs to a submodule or a nested repository. Start a plan on that one to read its files.")
}

func gitFolder() error {
	return source.Refuse(source.SecretPath, "Git's own folder (.git) may hold credentials, and is never read from the working tree.")
}

func ignored() error {
	return source.Refuse(source.SecretPath,
		"The path is ignored by Git in the working tree. Such files often hold credentials, and are never read.")
}

func notAFile() error {
	return source.BadArgument("path", "In the working tree the path is a folder, pipe, socket or device. Give the path of a file.")
}
