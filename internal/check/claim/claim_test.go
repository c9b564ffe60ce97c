package claim_test

import (
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/check/doc"

	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestIntentIsReadInEachLanguage(t *testing.T) {
	for text, want := range map[string]string{
		"- [ ] Create `src/refund.go` and update `README.md`":                                    "new src/refund.go, edit README.md",
		"- [ ] Create `src/tax.go`, but do not change `src/order.go`":                            "new src/tax.go, evidence src/order.go",
		"- 新建：`a.ts`\n- 修改：`b.ts`\n- 删除：`c.ts`\n\n不要删除 `d.ts`。在 `e.ts` 中添加字段。":                   "new a.ts, edit b.ts, delete c.ts, evidence d.ts, edit e.ts",
		"`a.ts` を作成する。`b.ts` に項目を追加する。`c.ts` を削除する。`d.ts` を変更しない。":                               "new a.ts, edit b.ts, delete c.ts, evidence d.ts",
		"`a.ts`를 생성한다. `b.ts` 파일을 수정한다. `c.ts` (삭제)":                                             "new a.ts, edit b.ts, delete c.ts",
		"- Создать `a.ts`\n- Изменить файл `b.ts`\n- Удалить: `c.ts`\n- Не трогать `d.ts`":       "new a.ts, edit b.ts, delete c.ts, evidence d.ts",
		"- Erstellen: `a.ts`\n- `b.ts` anpassen\n- Datei löschen: `c.ts`\n- `d.ts` (neu)":        "new a.ts, edit b.ts, delete c.ts, new d.ts",
		"- Crear `a.ts`\n- Modificar el archivo `b.ts`\n- Eliminar: `c.ts`\n- `d.ts` (nuevo)":    "new a.ts, edit b.ts, delete c.ts, new d.ts",
		"- Créer `a.ts`\n- Mettre à jour `b.ts`\n- Supprimer : `c.ts`\n- Ne pas modifier `d.ts`": "new a.ts, edit b.ts, delete c.ts, evidence d.ts",
		"- Criar `a.ts`\n- Alterar o arquivo `b.ts`\n- Remover: `c.ts`\n- `d.ts` (novo)":         "new a.ts, edit b.ts, delete c.ts, new d.ts",
		"## 新增文件\n\n- `a.ts`\n\n| 文件 | 操作 |\n|---|---|\n| `b.ts` | 修改 |\n| `c.ts` | 删除 |":        "new a.ts, edit b.ts, delete c.ts",
	} {
		var got []string
		for _, m := range claim.MentionsIn(0, text, claim.Site{}) {
			got = append(got, string(m.Intent)+" "+m.Path)
		}
		testkit.Equal(t, text, strings.Join(got, ", "), want)
	}
}

// Each mention's lines go down by two, and its file goes from src to lib.
func TestAMovedMentionKeepsItsForm(t *testing.T) {
	for text, want := range map[string]string{
		"`src/a.txt:1,5-6`":                "`lib/a.txt:3,7-8`",
		"`src/a.txt` (lines 4-5)":          "`lib/a.txt` (lines 6-7)",
		"lines 4-5 of `src/b.txt`":         "lines 6-7 of `lib/b.txt`",
		"【F:src/a.txt†L1-L2】":              "【F:lib/a.txt†L3-L4】",
		"```2:2:src/a.txt\nvalue = 2\n```": "```4:4:lib/a.txt\nvalue = 2\n```",
		"不要修改src/loan.ts的内容。":              "不要修改lib/loan.ts的内容。",
	} {
		var replacements []doc.Replacement
		for _, m := range claim.MentionsIn(0, text, claim.Site{}) {
			name, isInSrc := strings.CutPrefix(m.Path, "src/")
			if !isInSrc {
				continue
			}
			if moved, isSafe := m.MovePath("lib/" + name); isSafe {
				replacements = append(replacements, moved)
			}
			lines := m.Lines
			lines.Start, lines.End = lines.Start+2, lines.End+2
			replacements = append(replacements, m.MoveLines(text, lines)...)
		}
		testkit.Equal(t, text, doc.Apply(text, replacements), want)
	}
}
