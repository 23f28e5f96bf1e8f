package server

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/gofiber/fiber/v2"

	"stride/server/store"
)

// whoMay is written out apart from the routes' own table, so that a new route fails the walk until somebody has
// decided here who may use it. Each group of routes lists the roles that get through.
var whoMay = map[string]string{
	"stranger outsider teacher guest student assistant instructor administrator": `
		GET /healthz, GET /readyz, GET /static/*, GET /start, GET /sign-in, POST /sign-in, GET /oidc/start, GET /oidc/callback,
		GET /invitations/:token, POST /invitations/:token, GET /join/:code, POST /join/:code`,
	"outsider teacher guest student assistant instructor administrator": `
		GET /, GET /classes, GET /account, GET /account/export, POST /account, POST /sign-out, POST /api/compare`,
	"teacher administrator": `POST /classes, GET /course-stamp`,
	"administrator": `
		GET /people/:user, GET /people/:user/export, POST /people/:user/delete, POST /delete-class,
		GET /people, POST /people, POST /people/:user, POST /people/:user/invitation`,
	"guest student assistant instructor administrator": `
		GET ~, POST ~/student-view, GET ~/search, GET ~/api/:package, GET ~/questions, GET ~/questions/new, POST ~/questions,
		GET ~/questions/:id, POST ~/questions/:id/replies, POST ~/questions/:id/private, GET ~/entries/:id,
		GET ~/lessons/:slug, GET ~/answers/:slug, GET ~/exercises/:slug, GET ~/exercises/:slug/attempts, POST ~/exercises/:slug/attempts,
		GET ~/notebooks, POST ~/notebooks, POST ~/notebooks/import, GET ~/notebooks/:slug, POST ~/notebooks/:slug,
		GET ~/:kind/:slug/export, POST ~/:kind/:slug/copy, POST ~/:kind/:slug/stop, POST ~/:kind/:slug/restart,
		POST ~/:kind/:slug/quizzes/:quiz, PUT ~/:kind/:slug/cells/:cell/draft, GET ~/:kind/:slug/cells/:cell/history,
		POST ~/:kind/:slug/cells/:cell/run, POST ~/:kind/:slug/cells/:cell/help`,
	"assistant instructor administrator": `
		GET ~/exercises/:slug/solution, GET ~/exercises/:slug/take-home,
		GET ~/live, GET ~/workers, POST ~/retry, GET ~/gradebook, GET ~/gradebook/export, POST ~/gradebook/preview, POST ~/gradebook/fill,
		GET ~/students/:user, GET ~/students/:user/exercises/:slug, POST ~/students/:user/exercises/:slug, GET ~/log, GET ~/roster,
		GET ~/schedule, GET ~/entries/edit, POST ~/entries, POST ~/entries/:id/remove`,
	"instructor administrator": `
		GET ~/settings, POST ~/settings, POST ~/roster/preview, POST ~/roster, POST ~/members, POST ~/members/:user/remove,
		POST ~/invitations, GET ~/schedule/:kind/:slug, POST ~/schedule/:kind/:slug, POST ~/schedule/exercises/:slug/solution,
		POST ~/schedule/exercises/:slug/extensions, POST ~/schedule/exercises/:slug/regrades, GET ~/regrades/:id, POST ~/regrades/:id`,
}

// cast is a workshop with somebody in each role, and things for every address to name.
type cast struct {
	*site
	class, join, regrade string
	subject              *client
	people               map[string]*client
}

func newCast(t *testing.T) *cast {
	s := startSite(t)
	c := &cast{site: s, class: strings.TrimSuffix(s.post("/classes", "kind", "workshop", "name", "W", "time-zone", "UTC"), "/live")}
	c.join = match(t, `(/join/[\w-]+)`, s.get(c.class+"/live"))
	s.post("/people", "name", "T", "login", "teacher", "role", "teacher")
	c.people = map[string]*client{
		"stranger": newClient(t, s.base), "administrator": s.client, "teacher": s.as("teacher"), "guest": newClient(t, s.base),
		"outsider": s.enrol(classURL1, "instructor of another class", store.Instructor),
	}
	c.people["guest"].post(c.join, "nickname", "guest")
	for _, role := range []store.Role{store.Student, store.Assistant, store.Instructor} {
		c.people[string(role)] = s.enrol(c.class, string(role), role)
	}
	c.subject = s.enrol(c.class, "subject", store.Student)
	c.subject.submit(c.class+"/exercises/yax", "package main")
	c.regrade = s.post(c.class + "/schedule/exercises/yax/regrades")
	return c
}

// address fills in a route, with things that exist and are the asker's own where that matters.
func (c *cast) address(path string, asker *client, member bool) string {
	owner := c.client
	if member {
		owner = asker
	}
	slug, thing := "views-and-spaces", ""
	switch {
	case strings.Contains(path, "/exercises/"):
		slug = "yax"
	case strings.Contains(path, "/answers/"):
		slug = "stale-mirror"
	case strings.Contains(path, "/notebooks/:"):
		thing = owner.post(c.class+"/notebooks", "title", "n")
	case strings.Contains(path, "/questions/:"):
		thing = owner.post(c.class+"/questions", "question", "q", "audience", "class")
	case strings.Contains(path, "/entries/:"):
		thing = c.post(c.class+"/entries", "question", "q", "answer", "a")
	case strings.Contains(path, "/regrades/:"):
		thing = c.regrade
	case strings.Contains(path, "/members/:"):
		thing = c.enrol(c.class, "leaver", store.Student).id
	}
	id, user := thing[strings.LastIndex(thing, "/")+1:], c.subject.id
	if thing != "" {
		slug, user = id, id
	}
	return strings.NewReplacer(classPrefix, c.class, ":kind", "lessons", ":slug", slug, ":id", id, ":user", user, ":cell", "go-basics",
		":quiz", "which-changes", ":package", "par", "/join/:code", c.join, "*", "book.css").Replace(path)
}

func TestEveryRouteUnderEveryRole(t *testing.T) {
	allowed := map[string][]string{}
	for roles, routes := range whoMay {
		for route := range strings.SplitSeq(routes, ",") {
			allowed[strings.Replace(strings.TrimSpace(route), "~", classPrefix, 1)] = strings.Fields(roles)
		}
	}
	c := newCast(t)
	routes := slices.DeleteFunc(c.server.newApp().GetRoutes(true), func(r fiber.Route) bool { return r.Method == "HEAD" })
	if len(routes) != len(allowed) {
		t.Errorf("the app has %d routes, and the test knows %d", len(routes), len(allowed))
	}
	// Signing out comes last, for everybody.
	slices.SortStableFunc(routes, func(a, b fiber.Route) int {
		return strings.Count(a.Path, "sign-out") - strings.Count(b.Path, "sign-out")
	})
	for _, route := range routes {
		name := route.Method + " " + route.Path
		if allowed[name] == nil {
			t.Errorf("say in whoMay who may use %s", name)
			continue
		}
		for role, asker := range c.people {
			c.walk(t, route, role, asker, slices.Contains(allowed[name], role), slices.Contains(allowed[name], "stranger"))
		}
	}
}

func (c *cast) walk(t *testing.T, route fiber.Route, role string, asker *client, may, public bool) {
	address := c.address(route.Path, asker, may)
	if route.Method != "GET" && may && !public {
		asker.expect(http.StatusForbidden, route.Method, address, nil, "X-CSRF-Token", "forged")
	}
	response, text := asker.try(route.Method, address, nil, "X-Stride-Form", "1")
	if route.Path == classPrefix+"/student-view" && may {
		asker.post(address) // and back
	}
	want := []int{http.StatusForbidden}
	switch {
	case public, may && role == "guest" && route.Path == "/account":
		want = []int{http.StatusOK, http.StatusNoContent, http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound}
	case may: // an empty form may be refused, but only for being empty
		want = []int{http.StatusOK, http.StatusNoContent, http.StatusBadRequest}
		if strings.HasSuffix(route.Path, "/extensions") || route.Path == classPrefix+"/notebooks/:slug" && route.Method == "POST" {
			want = append(want, http.StatusNotFound) // it names no student, or no cell
		}
	case role == "stranger":
		want = []int{http.StatusUnauthorized}
	case (role == "outsider" || role == "teacher") && strings.HasPrefix(route.Path, classPrefix):
		want = []int{http.StatusNotFound}
	}
	if !slices.Contains(want, response.StatusCode) {
		t.Errorf("%s %s as %s: %s, want one of %v: %.200s", route.Method, address, role, response.Status, want, text)
	}
}

// everythingOpenTo reads each page that a student can ask for, with each id that another's things might have.
func (s *site) everythingOpenTo(c *client) string {
	var all strings.Builder
	for _, route := range s.server.newApp().GetRoutes(true) {
		if route.Method != "GET" || !strings.HasPrefix(route.Path, classPrefix) {
			continue
		}
		seen := map[string]bool{}
		for _, sheet := range []string{"exercises yax answer", "lessons views-and-spaces go-basics", "answers stale-mirror there-and-back", "notebooks 1 1"} {
			for id := range 4 {
				words := strings.Fields(sheet)
				address := strings.NewReplacer(":class", "1", ":kind", words[0], ":slug", words[1], ":cell", words[2],
					":id", fmt.Sprint(id), ":user", fmt.Sprint(id)).Replace(route.Path)
				address += fmt.Sprintf("?q=confidential+awkward+layout&as=ipynb&page=%s/%s&part=%s", words[0], words[1], words[2])
				if !seen[address] {
					_, text := c.try("GET", address, nil)
					all.WriteString(text)
				}
				seen[address] = true
			}
		}
	}
	return all.String()
}

func TestNoStudentReachesAnothersWork(t *testing.T) {
	s := startSite(t)
	owner, other := s.enrol(classURL1, "owner", store.Student), s.enrol(classURL1, "other", store.Student)
	secrets := []string{"DraftSecret", "HistorySecret", "OutputSecret", "AnswerSecret", "NotebookSecret", "QuestionSecret", "ReplySecret", "CommentSecret"}
	owner.expect(http.StatusOK, "PUT", answerURL+"/draft", object{"source": "// HistorySecret"})
	owner.expect(http.StatusOK, "PUT", answerURL+"/draft", object{"source": "// DraftSecret", "setAside": "x", "version": 1})
	owner.run("ok", firstCellURL, `"Output" + "Secret"`)
	owner.submit(exerciseURL, "package main // AnswerSecret")
	notebook := owner.post(classURL1+"/notebooks", "title", "NotebookSecret")
	private := owner.post(classURL1+"/questions", "question", "confidential QuestionSecret", "audience", "staff")
	s.post(private+"/replies", "reply", "ReplySecret")
	owner.post(classURL1+"/questions", "question", "in the open", "audience", "class", "page", "exercises/yax", "part", "answer", "attach", "on")
	s.post(classURL1+"/students/"+owner.id+"/exercises/yax", "comment", "CommentSecret")

	contains(t, s.everythingOpenTo(owner), secrets...)
	seen := s.everythingOpenTo(other)
	lacks(t, seen, secrets...)
	contains(t, seen, "in the open", "only its author and the staff")
	for _, path := range []string{notebook, notebook + "/copy", notebook + "/cells/1/run", private + "/replies", private + "/private"} {
		other.expect(http.StatusNotFound, "POST", path, fields("change", "bin", "reply", "r"))
	}
	other.expect(http.StatusNotFound, "PUT", notebook+"/cells/1/draft", object{})
	other.expect(http.StatusForbidden, "POST", classURL1+"/questions/2/private", nil)
	s.expect(http.StatusNotFound, "GET", notebook, nil)
}

func TestHiddenChecksAndSolutionsWaitForEveryDeadline(t *testing.T) {
	s := startSite(t)
	student, extended := s.enrol(classURL1, "student", store.Student), s.enrol(classURL1, "extended", store.Student)
	secrets := []string{"Awkward sizes", "100 / 100"}
	solution := strings.Replace(s.solution(), "package main", "package main // mine", 1)
	student.submit(exerciseURL, solution)
	sealed := func() {
		t.Helper()
		seen := s.everythingOpenTo(student)
		lacks(t, seen, secrets...)
		contains(t, seen, "90 / 90", "10 still hidden")
		student.expect(http.StatusForbidden, "GET", exerciseURL+"/solution", nil)
	}
	sealed()
	s.setTerms(termsURL, "deadline", "2099-01-01T00:00", "solution", "after-close")
	sealed()

	s.setTerms(termsURL, "deadline", hoursFromNow(-1), "late-days", "1", "solution", "after-close")
	student.expect(http.StatusForbidden, "GET", exerciseURL+"/solution", nil)
	s.setTerms(termsURL, "deadline", hoursFromNow(-1), "solution", "after-close")
	s.post(termsURL+"/extensions", "student", extended.id, "deadline", "2099-01-01T00:00")
	student.expect(http.StatusForbidden, "GET", exerciseURL+"/solution", nil)
	lacks(t, student.get(exerciseURL), secrets...)
	for _, page := range []string{termsURL, classURL1 + "/students/" + extended.id, classURL1 + "/students/" + extended.id + "/exercises/yax"} {
		contains(t, s.get(page), "2099-01-01")
	}

	s.post(termsURL+"/extensions", "student", extended.id)
	contains(t, student.get(exerciseURL), secrets...)
	contains(t, student.get(exerciseURL+"/solution"), "par.Reduce")
}

func TestUnreleasedPagesAreNowhere(t *testing.T) {
	s := startSite(t)
	student := s.enrol(classURL1, "student", store.Student)
	s.post(classURL1+"/questions", "question", "a confidential spoiler", "audience", "class", "page", "exercises/yax")
	s.post(classURL1+"/entries", "question", "a confidential entry", "answer", "a", "page", "lessons/views-and-spaces")
	secrets := []string{"Views and spaces", "inner product", "cache line", "two arrays, and nothing", "spoiler", "confidential entry"}
	contains(t, s.everythingOpenTo(student), secrets...)
	s.post(classURL1+"/schedule/lessons/views-and-spaces", "release", "2099-01-01T00:00")
	lacks(t, s.everythingOpenTo(student), secrets...)
	s.setTerms(termsURL, "release", "2020-01-01T00:00")
	student.get(exerciseURL)
	s.setTerms(termsURL, "release", "2020-01-01T00:00", "withheld", "on")
	student.expect(http.StatusNotFound, "POST", exerciseURL+"/attempts", object{})
	student.expect(http.StatusNotFound, "POST", lessonURL+"/copy", nil)

	contains(t, s.get(classURL1), "not released")
	s.post(classURL1 + "/student-view")
	lacks(t, s.get(classURL1), secrets...)
}
