package lang

import (
	"slices"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// A misspelt class would be taken for a list that nothing reads.
func TestEachLanguageHasEveryListAndNoOther(t *testing.T) {
	required := []string{string(OfToday), string(OfChange), string(OfAside), string(OfUnplanned), string(OfSteps), string(OfNoSteps),
		"numbered-step", "numbered-phase", "numbered-lines"}
	allowed := append([]string{"through", "list-and", "letters", "own-script"}, required...)
	for _, topic := range []Topic{
		OfSecondThoughts, OfTaking, OfOptional, OfRequired, OfOnlyUse, OfOnlyUser, OfNoUse, OfDefault, OfPiece, OfBridge, OfOutdated, OfAfterwards, OfOutcome,
		OfDefining, OfRepository, OfThisRepository,
	} {
		allowed = append(allowed, string(topic))
	}
	for i, l := range loaded().languages {
		for name := range l.lists {
			if !slices.Contains(allowed, name) {
				t.Errorf("%s has the list %q", l.code, name)
			}
		}
		if l.code == signs || l.code == unlisted {
			continue
		}
		var classes Class
		for _, entries := range loaded().entries {
			for _, e := range entries {
				if e.language == i {
					classes |= e.class
				}
				if e.text != strings.ToLower(e.text) {
					t.Fatalf("%q is not in lower case", e.text)
				}
			}
		}
		for _, name := range required {
			if l.lists[name] == nil {
				t.Errorf("%s lacks the list %s", l.code, name)
			}
		}
		for _, name := range strings.Fields("create add new edit delete move will today not absent maybe example elsewhere file thing line rename parameter if") {
			if !classes.Is(classNames[name]) {
				t.Errorf("%s has no word of the class %s", l.code, name)
			}
		}
	}
}

func TestALanguageIsToldByItsWords(t *testing.T) {
	for prose, isUnlisted := range map[string]bool{
		"": false, "Computes fees.": false, "The café's menu is in the naïve parser.": false, "Erstellen:": false, "不要修改": false,
		"Создать новый файл для расчёта": false, "Criar o arquivo de configuração": false,
		"Створити новий файл, який рахує плату": true, "Yeni bir dosya oluştur": true, "Het bestand berekent de kosten": true,
		"Tạo tệp mới": true, "สร้างไฟล์ใหม่": true, "أنشئ ملفا جديدا": true,
	} {
		testkit.Equal(t, prose, Detect(prose).IsUnlisted, isUnlisted)
	}
}

func TestAWordMeansWhatItDoesInThePlansLanguage(t *testing.T) {
	first := func(plan, word string) Class { return Detect(plan).Append(nil, word).First() }
	const english, portuguese = "There is no file that has the actual fee in it.", "A taxa está no arquivo que é lido pelo servidor."
	testkit.Equal(t, "no", []Class{first(english, "no"), first(portuguese, "no")}, []Class{Not, In})
	testkit.Equal(t, "a Spanish word in English", first(english, "actual"), Other)
	testkit.Equal(t, "a phrase hides its words", Detect(english).Append(nil, "does **not**\nexist, e.g. here."), Words{Absent, Comma, Example, Other, Stop})
}
