package tokenizer

import "errors"

// Frame is the tokens that an encoder such as BERT expects around one text or a pair.
type Frame struct {
	Before, Between, After []int32
	SecondType             int32 // of the second text and what follows it; all else is of type 0
}

// processor is a post-processor in any of the forms that encoders have.
type processor struct {
	Type       string
	Processors []*processor
	Cls, Sep   [2]any // a token and its id
	Pair       []struct{ SpecialToken, Sequence *templatePart }
	Specials   map[string]struct{ IDs []int32 } `json:"special_tokens"`
}

type templatePart struct {
	ID   string
	Type int32 `json:"type_id"`
}

func (f *Frame) read(p *processor) error {
	if p == nil {
		return nil
	}
	cls, hasCLS := p.Cls[1].(float64)
	sep, hasSEP := p.Sep[1].(float64)
	switch {
	case p.Type == "Sequence":
		for _, inner := range p.Processors {
			if err := f.read(inner); err != nil {
				return err
			}
		}
	case p.Type == "BertProcessing" && hasCLS && hasSEP:
		*f = Frame{[]int32{int32(cls)}, []int32{int32(sep)}, []int32{int32(sep)}, 1}
	case p.Type == "RobertaProcessing" && hasCLS && hasSEP:
		*f = Frame{[]int32{int32(cls)}, []int32{int32(sep), int32(sep)}, []int32{int32(sep)}, 0}
	case p.Type == "TemplateProcessing":
		return f.readTemplate(p)
	case p.Type != "ByteLevel":
		return unsupported("post_processor", p.Type)
	}
	return nil
}

func (f *Frame) readTemplate(p *processor) error {
	gaps := []*[]int32{&f.Before, &f.Between, &f.After}
	for _, part := range p.Pair {
		switch {
		case part.SpecialToken != nil:
			*gaps[0] = append(*gaps[0], p.Specials[part.SpecialToken.ID].IDs...)
		case part.Sequence != nil && len(gaps) > 1:
			gaps, f.SecondType = gaps[1:], part.Sequence.Type
		default:
			return errors.New("its post_processor is damaged: the template is not one of two texts")
		}
	}
	return nil
}
