package cli

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// completeWord, as the first argument, asks for the ways to finish the last of the others. The
// shells' scripts only pass the question on, so they stay right when the program changes.
const completeWord = "__complete"

// Each script falls back on file names where the program has nothing to offer.
var completionScripts = map[string]string{
	"bash": `_foxing_NAME() {
	local IFS=$'\n'
	COMPREPLY=($("${COMP_WORDS[0]/#\~/$HOME}" __complete "${COMP_WORDS[@]:1:COMP_CWORD}"))
}
complete -o default -F _foxing_NAME NAME
`,
	"zsh": `_foxing_NAME() {
	local -a found
	found=(${(f)"$(${~words[1]} __complete "${(@)words[2,CURRENT]}")"})
	if (($#found)); then compadd -a found; else _files; fi
}
compdef _foxing_NAME NAME
`,
	"fish": `function _foxing_NAME
	set -l words (commandline -opc)
	set -l last (commandline -ct)
	$words[1] __complete $words[2..-1] "$last"
end
complete -c NAME -f -n 'count (_foxing_NAME) >/dev/null' -a '(_foxing_NAME)'
`,
}

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`

	program string
}

func (c *completionCommand) Help() string {
	return strings.ReplaceAll(`Put the line for your shell into its start-up file.

Examples:

	eval "$(NAME completion bash)"
	eval "$(NAME completion zsh)"
	NAME completion fish | source`, "NAME", c.program)
}

func (c *completionCommand) Run(command *kong.Context) error {
	// The script for foxing serves its groups too, under their own names.
	typed, _, _ := strings.Cut(c.program, " ")
	names := append([]string{typed}, strings.Fields(command.Model.Vars()[otherNames])...)
	var scripts strings.Builder
	for _, name := range names {
		scripts.WriteString(strings.ReplaceAll(completionScripts[c.Shell], "NAME", name))
	}
	_, err := fmt.Fprint(command.Stdout, scripts.String())
	return err
}

// Choices has shells offer these values for every flag or argument of that name.
func Choices(name string, values []string) kong.Option {
	return kong.Vars{"choices_" + name: strings.Join(values, ",")}
}

func completions(app *kong.Application, words []string) []string {
	if len(words) == 0 {
		return nil
	}
	words, last := words[:len(words)-1], words[len(words)-1]
	if last == "=" { // bash parts --flag=value into three words
		last = ""
	}
	node := app.Node
	var awaiting *kong.Flag // its value
	for _, word := range words {
		switch {
		case word == "=":
		case awaiting != nil:
			awaiting = nil
		case strings.HasPrefix(word, "-"):
			if flag := findFlag(node, word); flag != nil && !flag.IsBool() {
				awaiting = flag
			}
		default:
			if i := slices.IndexFunc(node.Children, func(child *kong.Node) bool { return child.Name == word }); i >= 0 {
				node = node.Children[i]
			}
		}
	}
	var offers []string
	switch {
	case awaiting != nil:
		offers = valuesOf(node, awaiting.Value, awaiting.PlaceHolder)
	case strings.HasPrefix(last, "-"):
		for _, flag := range slices.Concat(node.AllFlags(true)...) {
			offers = append(offers, "--"+flag.Name)
		}
	case len(node.Positional) > 0:
		offers = valuesOf(node, node.Positional[0], "")
	default:
		for _, child := range node.Children {
			offers = append(offers, child.Name)
		}
	}
	return slices.DeleteFunc(offers, func(offer string) bool { return offer == "" || !strings.HasPrefix(offer, last) })
}

func findFlag(node *kong.Node, word string) *kong.Flag {
	for _, flag := range slices.Concat(node.AllFlags(false)...) {
		if word == "--"+flag.Name || word == "-"+string(flag.Short) {
			return flag
		}
	}
	return nil
}

// literals matches a placeholder that spells out the values, such as page|alto|lines.
var literals = regexp.MustCompile(`^[a-z0-9]+(\|[a-z0-9]+)+$`)

func valuesOf(node *kong.Node, value *kong.Value, placeholder string) []string {
	switch {
	case value.Enum != "":
		return value.EnumSlice()
	case literals.MatchString(placeholder):
		return strings.Split(placeholder, "|")
	}
	return strings.Split(node.Vars()["choices_"+value.Name], ",")
}
