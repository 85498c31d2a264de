// Package trainer pretrains and fine-tunes models that read pixels: datasets or a stream go in, and a
// run folder comes out. Packages apply and search put the models to use.
package trainer
