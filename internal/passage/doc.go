// Package passage cuts a page's text into the pieces that a search returns, and compares them with a
// query by their letters, in ways that outlast reading errors. It knows nothing of how they are stored.
package passage
