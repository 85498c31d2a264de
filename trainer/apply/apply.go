// Package apply puts a trained model to use. Each function is one command of the trainer program:
// it scores a dataset, fills in a scan, answers a question, or continues a text.
package apply

import "io"

// Options say which trained model to apply, and where.
type Options struct {
	Checkpoint string    // a run folder, a folder in Hugging Face's layout, or a name on the hub
	Tokenizer  string    // for a checkpoint that needs one and has none
	Batch      int       // 0 picks one that suits the device
	Device     string    // cpu, cuda or xla-cpu; by default the GPUs if there are any
	Devices    int       // how many share each batch; by default all
	Precision  string    // f32 or bf16; by default bf16 on a GPU
	Log        io.Writer // progress and messages; may be nil
	// A text model gets what Reader reads: by default the built-in one, or a run, or "tesseract". With
	// OCRText it gets the dataset's column ocr_text.
	Reader  string
	OCRText bool
}
