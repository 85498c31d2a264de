package model

import (
	"fmt"
	"slices"
	"strings"
)

// Kind is what a network puts out.
type Kind string

// The kinds of network.
const (
	Pretraining Kind = "pretraining" // whatever its family predicts: patches, text or both
	Embeddings  Kind = "embeddings"  // the mean of the patches' states
	Classes     Kind = "classes"
	Score       Kind = "score"
	Answers     Kind = "answers" // for each patch, whether it holds the answer
)

// Head describes what follows the encoder.
type Head struct {
	Kind    Kind     `json:"kind"`
	Task    string   `json:"task,omitempty"`
	Classes []string `json:"classes,omitempty"`
	// Words are what the decoder of text writes for each class or score, in place of a head.
	Words []string `json:"words,omitempty"`
}

// Foreign is the task of another program's head. Its classes may lack names, and are then taken by their numbers.
const Foreign = "texts"

// Fits reports whether two heads' outputs mean the same.
func (h Head) Fits(other Head) bool {
	return h.Kind == other.Kind && slices.EqualFunc(h.Classes, other.Classes, func(own, wanted string) bool {
		return own == wanted || h.Task == Foreign && (own == "" || strings.EqualFold(own, wanted))
	})
}

func (h Head) String() string {
	switch h.Kind {
	case Classes:
		return fmt.Sprintf("classifying %s (%s)", h.Task, strings.Join(h.Classes, ", "))
	case Score:
		return "scoring " + h.Task
	case Answers:
		return "answering questions"
	}
	return string(h.Kind)
}
