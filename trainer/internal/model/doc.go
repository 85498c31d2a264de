// Package model defines the networks as computation graphs, once for every backend. mae.go is PHD,
// PIXEL and PTP as they are pretrained, task.go their encoder with a head, llama.go the screenshot LM,
// and bert.go the text models.
//
// A network declares its tensors in a [Layout], under their Hugging Face names. All of them live
// in one flat vector of f32, so that a training step hands the device a few buffers rather than a
// thousand, and the optimiser is one pass over memory. A [Pass] builds one graph over that vector.
package model
