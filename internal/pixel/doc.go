// Package pixel holds the inner loops that touch every pixel of a page.
//
// Each kernel is defined once in plain Go. On amd64 with AVX2 or AVX-512, generated assembly does the bulk of
// the work and gives the same bytes; the build tag purego turns it off. The caller owns all
// buffers, and a buffer that is too short causes a panic before anything is written.
package pixel

//go:generate go run ./gen -out kernels_amd64.s -stubs kernels_amd64.go -pkg pixel
