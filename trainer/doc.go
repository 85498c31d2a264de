// Package trainer pretrains, fine-tunes and applies models that read pixels. Each exported function
// is one command of the trainer program: datasets, images and checkpoints go in, and run folders,
// scores and pictures come out.
package trainer
