package server

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"testing"
)

// client is one person's browser, without scripts.
type client struct {
	t    testing.TB
	http *http.Client
	base string
	// id and login are set for those whom a site signed in.
	id, login string
}

func newClient(t testing.TB, base string) *client {
	jar, err := cookiejar.New(nil)
	check(t, err)
	// A server that restarts would find a kept connection dead.
	return &client{t: t, base: base, http: &http.Client{Jar: jar, Transport: &http.Transport{DisableKeepAlives: true}}}
}

func (c *client) address() *url.URL {
	address, err := url.Parse(c.base)
	check(c.t, err)
	return address
}

func (c *client) session() *http.Cookie {
	for _, cookie := range c.http.Jar.Cookies(c.address()) {
		if strings.HasSuffix(cookie.Name, sessionCookie) {
			return cookie
		}
	}
	return &http.Cookie{}
}

// upload is a form with a file.
type upload struct{ name, content string }

// fields makes a form from pairs of name and value. A later value replaces an earlier one.
func fields(pairs ...string) url.Values {
	form := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		form.Set(pairs[i], pairs[i+1])
	}
	return form
}

func (c *client) encode(body any) (encoded []byte, mediaType string) {
	switch body := body.(type) {
	case nil:
		return nil, ""
	case url.Values:
		return []byte(body.Encode()), "application/x-www-form-urlencoded"
	case upload:
		var out bytes.Buffer
		writer := multipart.NewWriter(&out)
		file, err := writer.CreateFormFile("file", body.name)
		check(c.t, err)
		_, err = io.WriteString(file, body.content)
		check(c.t, cmp.Or(err, writer.Close()))
		return out.Bytes(), writer.FormDataContentType()
	}
	encoded, err := json.Marshal(body)
	check(c.t, err)
	return encoded, "application/json"
}

// open sends a form, an upload, or anything else as JSON. Headers come in pairs of name and value.
func (c *client) open(method, path string, body any, headers ...string) *http.Response {
	c.t.Helper()
	encoded, mediaType := c.encode(body)
	request, err := http.NewRequest(method, c.base+path, bytes.NewReader(encoded))
	check(c.t, err)
	headers = append([]string{"Content-Type", mediaType, "X-CSRF-Token", csrfToken(c.session().Value)}, headers...)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	response, err := c.http.Do(request)
	check(c.t, err)
	return response
}

func (c *client) try(method, path string, body any, headers ...string) (*http.Response, string) {
	c.t.Helper()
	response := c.open(method, path, body, headers...)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	check(c.t, err)
	return response, string(text)
}

// expect returns the body of a response that must have the given status.
func (c *client) expect(status int, method, path string, body any, headers ...string) string {
	c.t.Helper()
	response, text := c.try(method, path, body, headers...)
	if response.StatusCode != status {
		c.t.Fatalf("%s %s %q: status %d, want %d: %.300s", method, path, headers, response.StatusCode, status, mainOf(text))
	}
	return text
}

func (c *client) get(path string) string {
	c.t.Helper()
	return c.expect(http.StatusOK, "GET", path, nil)
}

// post sends a form, and returns the address of the page that it leads to.
func (c *client) post(path string, pairs ...string) string {
	c.t.Helper()
	return c.send(path, fields(pairs...))
}

func (c *client) send(path string, body any) string {
	c.t.Helper()
	response, text := c.try("POST", path, body)
	if response.StatusCode != http.StatusOK {
		c.t.Fatalf("POST %s: %s: %.300s", path, response.Status, text)
	}
	return response.Request.URL.Path
}

// submit hands in an answer, and returns the attempts once it is marked.
func (c *client) submit(exercise, source string) string {
	c.t.Helper()
	c.expect(http.StatusOK, "POST", exercise+"/attempts", object{"source": source})
	return c.awaitMarks(exercise)
}

func (c *client) awaitMarks(exercise string) (attempts string) {
	c.t.Helper()
	eventually(c.t, "marks", func() bool {
		attempts = c.get(exercise + "/attempts")
		return !strings.Contains(attempts, "mark marking")
	})
	return attempts
}

// setTerms sends the form for an exercise's terms, with its defaults but for the given fields.
func (c *client) setTerms(address string, pairs ...string) {
	c.t.Helper()
	c.post(address, append([]string{"counts", "best", "hidden-checks", "after-close", "solution", "kept"}, pairs...)...)
}

// match returns a pattern's first group.
func match(t testing.TB, pattern, text string) string {
	t.Helper()
	found := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if found == nil {
		t.Fatalf("nothing like %s in %.2000s", pattern, mainOf(text))
	}
	return found[1]
}

// carried gives the fields by which a preview hands its file on.
func carried(t testing.TB, preview string, more ...string) url.Values {
	return fields(append(more, "file-name", "export.csv", "carried", match(t, `name="carried" value="([^"]*)"`, preview))...)
}
