package hitpage

import (
	"context"
	"errors"
	"fmt"
	"html/template"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"foxing/internal/option"
	"foxing/internal/passage"
	"foxing/internal/plural"
	"foxing/internal/textindex"
	"foxing/page"
)

// mostShown bounds the hits of one page.
const mostShown = 500

// Serve shows an index on a port of the loopback address, or for 0 on a free one, until the context
// ends. It calls ready with its URL. A search shows top hits at first.
func Serve(ctx context.Context, index *textindex.Index, port, top int, ready func(url string)) error {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return err
	}
	s := &server{index, NewPictures(), top}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", s.list)
	routes.HandleFunc("GET /page/{id}", s.page)
	routes.HandleFunc("GET /picture/{id}", s.picture)
	web := &http.Server{Handler: guarded(routes), ReadHeaderTimeout: time.Minute}
	stopped := make(chan error, 1)
	go func() { stopped <- web.Serve(listener) }()
	ready("http://" + listener.Addr().String() + "/")
	select {
	case err := <-stopped:
		return err
	case <-ctx.Done():
		return web.Shutdown(context.WithoutCancel(ctx))
	}
}

// guarded keeps other sites' pages out, which the user's browser would let in: under a name of theirs
// that they have pointed at this machine, or as a picture or a frame. The port is free, for tunnels.
func guarded(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
		if host != "127.0.0.1" && host != "localhost" && host != "::1" {
			http.Error(w, "This server answers only as 127.0.0.1 or localhost.", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", "default-src 'none'; img-src 'self' data:; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		next.ServeHTTP(w, r)
	})
}

type server struct {
	index    *textindex.Index
	pictures *Pictures
	top      int
}

func (s *server) list(w http.ResponseWriter, r *http.Request) {
	form := r.URL.Query()
	q := textindex.Query{Text: form.Get("q"), Exact: form.Has("exact"), Top: s.top}
	if top, err := strconv.Atoi(form.Get("top")); err == nil {
		q.Top = min(top, mostShown)
	}
	view, status, err := s.search(r.Context(), q)
	if err != nil {
		view = listView{Query: q, Problem: option.Message(err)}
	} else if len(view.Hits) == q.Top && q.Top < mostShown {
		form.Set("top", strconv.Itoa(2*q.Top))
		view.More = fmt.Sprintf("/?%s#hit-%d", form.Encode(), q.Top)
	}
	view.Form = true
	show(w, status, "list", view)
}

func (s *server) search(ctx context.Context, q textindex.Query) (_ listView, status int, _ error) {
	if strings.TrimSpace(q.Text) == "" {
		size, err := s.index.Size(ctx)
		summary := fmt.Sprintf("Search %s by their words or their subject.", plural.Count(size.Pages, "pages"))
		return listView{Query: q, Summary: summary}, statusOf(err), err
	}
	if err := q.Check(); err != nil {
		return listView{}, http.StatusBadRequest, err
	}
	result, err := s.index.Search(ctx, q)
	if err != nil {
		return listView{}, statusOf(err), err
	}
	view := newListView(q, result)
	for i, hit := range result.Hits {
		h := &view.Hits[i]
		h.Link = linkTo(hit)
		if err := s.pictures.check(hit.Page); err != nil {
			h.Figures, h.Problem = nil, err.Error()
		}
		for j, f := range h.Figures {
			h.Figures[j].Picture = pictureURL(hit.Page, f.Box)
		}
	}
	return view, http.StatusOK, nil
}

func statusOf(err error) int {
	if err != nil {
		return http.StatusInternalServerError
	}
	return http.StatusOK
}

const (
	spanFormat = "%d-%d"
	boxFormat  = "%d,%d,%d,%d"
)

// linkTo names the passage and then each of its marks.
func linkTo(hit textindex.Hit) string {
	var spans []string
	for _, s := range append([]passage.Span{hit.Span}, hit.Marks...) {
		spans = append(spans, fmt.Sprintf(spanFormat, s.Start, s.End))
	}
	return fmt.Sprintf("/page/%d?at=%s#place", hit.Page.ID, strings.Join(spans, ","))
}

func pictureURL(p *textindex.Page, b page.Box) template.URL {
	return template.URL(fmt.Sprintf("/picture/%d?box="+boxFormat, p.ID, b.X0, b.Y0, b.X1, b.Y1))
}

// pageView is a whole page with one passage outlined.
type pageView struct {
	Caption, Path string
	Figure        figure
	Regions       []template.CSS
	Place         template.CSS // what the browser scrolls to
}

func (s *server) page(w http.ResponseWriter, r *http.Request) {
	p := s.find(w, r)
	if p == nil {
		return
	}
	hit := textindex.Hit{Page: p}
	for i, text := range strings.Split(r.URL.Query().Get("at"), ",") {
		var span passage.Span
		if _, err := fmt.Sscanf(text, spanFormat, &span.Start, &span.End); err == nil && i == 0 {
			hit.Span = span
		} else if err == nil {
			hit.Marks = append(hit.Marks, span)
		}
	}
	view := pageView{Caption: p.Caption(), Path: p.Path, Figure: newFigure(hit, wholeOf(p))}
	view.Figure.Picture = pictureURL(p, wholeOf(p))
	for _, frame := range framesOf(hit) {
		view.Regions = append(view.Regions, placeIn(wholeOf(p), frame))
	}
	if places := append(view.Figure.Marks, view.Regions...); len(places) > 0 {
		view.Place = places[0]
	}
	show(w, http.StatusOK, "page", view)
}

func (s *server) picture(w http.ResponseWriter, r *http.Request) {
	p := s.find(w, r)
	if p == nil {
		return
	}
	var b page.Box
	if _, err := fmt.Sscanf(r.URL.Query().Get("box"), boxFormat, &b.X0, &b.Y0, &b.X1, &b.Y1); err != nil || b.Intersect(wholeOf(p)).Empty() {
		http.Error(w, "The box must be X0,Y0,X1,Y1 on the page.", http.StatusBadRequest)
		return
	}
	data, err := s.pictures.jpeg(p, b.Intersect(wholeOf(p)))
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "image/jpeg")
	_, _ = w.Write(data) // the browser may have moved on
}

// find returns the page that a request names, or answers the request. A page is named by its id
// alone, so no path can be asked for.
func (s *server) find(w http.ResponseWriter, r *http.Request) *textindex.Page {
	id, _ := strconv.ParseInt(r.PathValue("id"), 10, 64) // no page has the id 0
	p, err := s.index.Page(r.Context(), id)
	status := statusOf(err)
	if err == nil && p == nil {
		status, err = http.StatusNotFound, errors.New("the index has no such page")
	} else if err == nil {
		status, err = http.StatusGone, s.pictures.check(p)
	}
	if err != nil {
		http.Error(w, err.Error(), status)
		return nil
	}
	return p
}

func show(w http.ResponseWriter, status int, name string, view any) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_ = templates().ExecuteTemplate(w, name, view) // the browser may have moved on
}
