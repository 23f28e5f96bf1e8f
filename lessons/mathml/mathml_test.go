package mathml

import (
	"encoding/xml"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestConvert(t *testing.T) {
	attributes := regexp.MustCompile(` [a-z]+="[^"]*"|</?mrow>|</?math>`)
	for tex, want := range map[string]string{
		`y^\top A`:            `<msup><mi>y</mi><mi>⊤</mi></msup><mi>A</mi>`,
		`2^10 - 1.5.`:         `<msup><mn>2</mn><mn>1</mn></msup><mn>0</mn><mo>−</mo><mn>1.5</mn><mo>.</mo>`,
		`\sum_{i=0}^n`:        `<munderover><mo>∑</mo><mi>i</mi><mo>=</mo><mn>0</mn><mi>n</mi></munderover>`,
		`\frac12 < \sqrt[3]x`: `<mfrac><mn>1</mn><mn>2</mn></mfrac><mo>&lt;</mo><mroot><mi>x</mi><mn>3</mn></mroot>`,
		`f'_i`:                `<msubsup><mi>f</mi><mi>i</mi><mo>′</mo></msubsup>`,
		`\text{<b>}`:          `<mtext>&lt;b&gt;</mtext>`,
		`\left\{ a \right.`:   `<mo>{</mo><mi>a</mi>`,

		`\begin{bmatrix} a \\ b \\ \end{bmatrix}`: `<mo>[</mo><mtable><mtr><mtd><mi>a</mi></mtd></mtr><mtr><mtd><mi>b</mi></mtd></mtr></mtable><mo>]</mo>`,
	} {
		if got, err := Convert(tex, false); err != nil || attributes.ReplaceAllString(got, "") != want {
			t.Errorf("%s gave %s, %v", tex, got, err)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for tex, want := range map[string]string{
		`\frak x`: `\frak is not`, `x^`: "too soon", `{x`: "} is missing", `x}`: "} is out of place", `a^b^c`: "^ is out of place",
		`\left( x`: `\right is missing`, `\begin{cases}x\end{matrix}`: "another name", strings.Repeat("{", 1000): "too deeply",
	} {
		if _, err := Convert(tex, true); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: got %v, want %s", tex, err, want)
		}
	}
}

func TestAnyFormulaGivesOnlyMathMLOrAnError(t *testing.T) {
	tokens := strings.Fields(`x 1 . { } ^ _ ' & \\ \ < > " ( \& \frac \sqrt [ ] \left \right \text{ \operatorname{ \mathbf \begin{cases} \end{cases} <img>`)
	foreign := regexp.MustCompile(`<[^m/]`)
	rapid.Check(t, func(t *rapid.T) {
		got, err := Convert(strings.Join(rapid.SliceOfN(rapid.SampledFrom(tokens), 1, 6).Draw(t, "tokens"), ""), false)
		if err == nil && (xml.Unmarshal([]byte(got), new(struct{})) != nil || foreign.MatchString(got)) {
			t.Fatal(got)
		}
	})
}
