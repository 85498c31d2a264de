package checkpoint

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"foxing/internal/files"
	"foxing/page"
	"foxing/trainer/internal/model"
)

// preprocessorFile is preprocessor_config.json, from which transformers prepares images as we do.
type preprocessorFile struct {
	Type      string     `json:"image_processor_type"`
	OlderType string     `json:"feature_extractor_type,omitempty"`
	Resize    bool       `json:"do_resize"`
	Rescale   bool       `json:"do_rescale"`
	Factor    float64    `json:"rescale_factor"`
	Normalise bool       `json:"do_normalize"`
	Mean      perChannel `json:"image_mean"`
	Deviation perChannel `json:"image_std"`
}

// perChannel has a value for each channel, which a file may give as one for all.
type perChannel []float32

func (p *perChannel) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(asList(data), (*[]float32)(p)); err != nil {
		return err
	}
	if len(*p) == 1 {
		*p = slices.Repeat(*p, model.Channels)
	}
	if *p != nil && len(*p) != model.Channels {
		return fmt.Errorf("%s is not one number, or one for each of %d channels", data, model.Channels)
	}
	return nil
}

func writePreprocessor(folder string, c model.Config) error {
	return files.ReplaceJSON(filepath.Join(folder, preprocessorName), preprocessorFile{
		Type: "ViTImageProcessor", Rescale: true, Factor: 1.0 / page.White, Normalise: true, Mean: c.Mean[:], Deviation: c.Deviation[:],
	})
}

// readPreprocessor sets the mean and deviation that give the values which transformers would.
// Without the file, levels run from 0 to 1, as in PIXEL's and PTP's code.
func readPreprocessor(folder string, c *model.Config) error {
	path := filepath.Join(folder, preprocessorName)
	p := preprocessorFile{Rescale: true, Factor: 1.0 / page.White, Normalise: true}
	if err := files.ReadJSON(path, &p); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if !p.Rescale {
		p.Factor = 1
	}
	switch kind := cmp.Or(p.Type, p.OlderType, "ViT"); {
	case !(p.Factor > 0):
		return fmt.Errorf("%s: rescale_factor is %g; it must be above 0", path, p.Factor)
	case !p.Normalise:
		p.Mean, p.Deviation = perChannel{0, 0, 0}, perChannel{1, 1, 1}
	case (p.Mean == nil || p.Deviation == nil) && !strings.HasPrefix(kind, "ViT"):
		return fmt.Errorf("%s must give image_mean and image_std, since the trainer does not know the defaults of %s", path, kind)
	}
	fold := func(values perChannel) (folded [model.Channels]float32) {
		if values == nil {
			values = perChannel{0.5, 0.5, 0.5} // ViTImageProcessor's default for both
		}
		for i, value := range values {
			folded[i] = float32(float64(value) / (page.White * p.Factor))
		}
		return folded
	}
	c.Mean, c.Deviation = fold(p.Mean), fold(p.Deviation)
	return nil
}
