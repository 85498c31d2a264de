package cli

import (
	"path/filepath"
	"strings"

	"github.com/alecthomas/kong"
)

// otherNames is the kong variable that lists the names of a program's groups.
const otherNames = "other_names"

// Dispatch runs one of several programs that share a file, and exits. The file's name chooses the
// program, as when synth is a link to foxing; or else the first argument does. The root lists the
// programs where neither chooses one. The whole command line is given, as in os.Args.
func Dispatch(root Program, groups []Program, commandLine []string) {
	program, args := choose(root, groups, filepath.Base(commandLine[0]), commandLine[1:])
	program.Main(args)
}

func choose(root Program, groups []Program, file string, args []string) (Program, []string) {
	for _, group := range groups {
		if group.Name == file {
			return group, args
		}
	}
	var names []string
	for _, group := range groups {
		name := group.Name
		group.Name = root.Name + " " + name
		switch {
		case len(args) > 0 && args[0] == name:
			return group, args[1:]
		case len(args) > 2 && args[0] == completeWord && args[1] == name:
			return group, append([]string{completeWord}, args[2:]...)
		}
		names = append(names, name)
		summary, _, _ := strings.Cut(group.Description, "\n")
		root.Options = append(root.Options, kong.DynamicCommand(name, summary, "", &struct{}{}))
	}
	root.Options = append(root.Options, kong.Vars{otherNames: strings.Join(names, " ")})
	return root, args
}
