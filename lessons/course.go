package lessons

import "slices"

const outlineFile = "course.toml"

// Course is the lessons in their order, with what course.toml says of them.
type Course struct {
	Title   string `toml:"title"`
	Summary string `toml:"summary"`
	// Modules hold every lesson once. Those that course.toml does not name come last, in one with no title.
	Modules []Module  `toml:"module"`
	Tracks  []Track   `toml:"track"`
	Lessons []*Lesson `toml:"-"`
}

// Module is a chapter of the outline.
type Module struct {
	Title   string   `toml:"title"`
	Summary string   `toml:"summary"`
	Lessons []string `toml:"lessons"`
}

// Track is the part of the course that one class takes.
type Track struct {
	Name    string   `toml:"name"`
	Title   string   `toml:"title"`
	Summary string   `toml:"summary"`
	Lessons []string `toml:"lessons"`
	// Exercises are all those of its lessons, unless course.toml lists them.
	Exercises []string `toml:"exercises"`
}

// Lesson returns the lesson in a folder, or nil.
func (c *Course) Lesson(slug string) *Lesson { return find(c.Lessons, slug) }

func find(all []*Lesson, slug string) *Lesson {
	if at := slices.IndexFunc(all, func(l *Lesson) bool { return l.Slug == slug }); at >= 0 {
		return all[at]
	}
	return nil
}

func (l *loader) course(all []*Lesson) *Course {
	course := &Course{Title: "Contents"}
	text, found := l.read(outlineFile)
	if found {
		l.decode(outlineFile, text, course)
	}
	refer := func(kind string, names []string) {
		for _, name := range names {
			l.links = append(l.links, link{outlineFile, lineOf(text, name), kind + ":" + name})
		}
	}
	for _, module := range course.Modules {
		refer("lesson", module.Lessons)
		for _, slug := range module.Lessons {
			if course.Lesson(slug) != nil {
				l.mistake(outlineFile, lineOf(text, slug), "the lesson %q is listed twice", slug)
			} else if lesson := find(all, slug); lesson != nil {
				course.Lessons = append(course.Lessons, lesson)
			}
		}
	}
	var rest Module
	for _, lesson := range all {
		if course.Lesson(lesson.Slug) == nil {
			course.Lessons, rest.Lessons = append(course.Lessons, lesson), append(rest.Lessons, lesson.Slug)
		}
	}
	if rest.Lessons != nil {
		course.Modules = append(course.Modules, rest)
	}

	for i := range course.Tracks {
		track := &course.Tracks[i]
		refer("lesson", track.Lessons)
		refer("exercise", track.Exercises)
		if !isName(track.Name) || track.Title == "" || l.targets["track:"+track.Name] {
			l.mistake(outlineFile, lineOf(text, track.Name), "give each track a title, and a name of its own made of letters, digits, - and _")
		}
		l.targets["track:"+track.Name] = true
		if track.Exercises == nil {
			for _, slug := range track.Lessons {
				if lesson := course.Lesson(slug); lesson != nil {
					track.Exercises = append(track.Exercises, lesson.Exercises...)
				}
			}
		}
	}
	return course
}
