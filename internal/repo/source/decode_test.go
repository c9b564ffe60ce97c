package source_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestDecode(t *testing.T) {
	lateNUL := strings.Repeat("a", 8000) + "\x00"
	for blob, want := range map[string][2]string{
		"caf\xe9 \x93q\x94":                 {"café “q”", "windows-1252"},
		"caf\xe9 cr\xe8me":                  {"café crème", "windows-1252"},
		"\xef\xbb\xbfüber \xa9":             {"über \ufffd", "damaged-utf-8"},
		"M\u00fcller \xa9 2001":             {"Müller \ufffd 2001", "damaged-utf-8"},
		"// 注文の合計金額を計算\xe3\x81":             {"// 注文の合計金額を計算\ufffd", "damaged-utf-8"},
		"it\x92s — “so” → ok":               {"it\ufffds — “so” → ok", "damaged-utf-8"},
		"CAF\xc9\x94 cr\xe8me br\xfbl\xe9e": {"CAFÉ” crème brûlée", "windows-1252"},
		"\x83p\x83b\x83` `a.go:9`":          {"パッチ `a.go:9`", "shift_jis"},
		"\x82Wort\x91 caf\xe9":              {"‚Wort‘ café", "windows-1252"},
		"\x1b$B%A!<%`\x1b(B `a.go:9`":       {"チーム `a.go:9`", "iso-2022-jp"},
		"é is not \x1b$B":                   {"é is not \x1b$B", ""},
		"\xfe\xff\x00h\x00i":                {"hi", "utf-16be"},
		"t\x00e\x00x\x00t\x00":              {"text", "utf-16le"},
		"\xff\xfe\x00\x00a\x00\x00\x00":     {"a", "utf-32le"},
		"\x00\x00\xfe\xff\x00\x00\x00a":     {"a", "utf-32be"},
		"\x1b[1mbold\f\n":                   {"\x1b[1mbold\f\n", ""},
		"\xff\xfea\x00b":                    {"binary"},
		"\x89\x01\x02\x03\xfe":              {"binary"},
		lateNUL:                             {lateNUL, ""},
		lateNUL[1:]:                         {"binary"},
	} {
		decoded, err := source.Decode("f", []byte(blob))
		testkit.Equal(t, source.Printable(blob, 20),
			[2]string{string(decoded.Text) + string(source.ReasonOf(err)), string(decoded.Encoding)}, want)
	}
}

func TestCommentsInLegacyEncodings(t *testing.T) {
	code := strings.Repeat("int total(int price, int count) { return price * count; }\n", 2000)
	for _, c := range []struct{ name, comment string }{
		{"shift_jis", "/* 注文の合計金額を計算します。カートのアイテムをファイルからロードします */"},
		{"shift_jis", "/* ① ファイルをオープンしてリストをロードする */"},
		{"iso-2022-jp", "/* 注文の合計金額を計算します */"},
		{"euc-jp", "/* 注文の合計金額を計算します */"},
		{"gb2312", "/* 计算订单的总金额并返回结果 */"},
		{"big5", "/* 計算訂單的總金額並返回結果 */"},
		{"euc-kr", "/* 주문의 총 금액을 계산합니다 */"},
		{"windows-1251", "/* Вычисляет общую сумму заказа */"},
		{"windows-1252", "/* don’t © Müller */"},
	} {
		charset, _ := htmlindex.Get(c.name)
		comment, err := charset.NewEncoder().String(c.comment + "\n")
		testkit.Equal(t, "encoding "+c.comment, err, nil)
		blob := []byte(code + comment + code)
		decoded, err := source.Decode("f", blob)
		testkit.Equal(t, "decoding "+c.comment, err, nil)
		window, _ := source.NewText("", decoded, nil).Window(source.Selection{StartLine: 2001, EndLine: 2001}, source.FullBudget)
		testkit.Equal(t, c.name, []string{string(window.Encoding), window.Content}, []string{c.name, c.comment + "\n"})
		testkit.Equal(t, c.name+" bytes", string(blob[window.StartByte:window.EndByte]), comment)
	}
}

func TestTextIsWrittenBackAsItWasReadOrNotAtAll(t *testing.T) {
	for _, c := range []struct{ name, blob, added, want string }{
		{"UTF-8", "é", "ü", "éü"},
		{"UTF-8 with a mark", "\ufeffa", "é", "\ufeffaé"},
		{"UTF-16LE with a mark", "\xff\xfea\x00", "é", "\xff\xfea\x00\xe9\x00"},
		{"UTF-16BE with a mark", "\xfe\xff\x00a", "é", "\xfe\xff\x00a\x00\xe9"},
		{"UTF-16LE without one", "t\x00e\x00x\x00t\x00", "é", "t\x00e\x00x\x00t\x00\xe9\x00"},
		{"UTF-32LE", "\xff\xfe\x00\x00a\x00\x00\x00", "é", "\xff\xfe\x00\x00a\x00\x00\x00\xe9\x00\x00\x00"},
		{"UTF-32BE", "\x00\x00\xfe\xff\x00\x00\x00a", "é", "\x00\x00\xfe\xff\x00\x00\x00a\x00\x00\x00\xe9"},
		{"Windows-1252", "caf\xe9 cr\xe8me", "’", "caf\xe9 cr\xe8me\x92"},
		{"ISO-2022-JP", "\x1b$B%A\x1b(B ", "ム", "\x1b$B%A\x1b(B \x1b$B%`\x1b(B"},
		{"a character that the set lacks", "caf\xe9 cr\xe8me", "注", ""},
		{"a byte that was not understood", "\ufeffüber \xa9", "a", ""},
	} {
		decoded, err := source.Decode("f", []byte(c.blob))
		testkit.Equal(t, c.name+": error", err, nil)
		blob, isExact := decoded.Encode([]byte(string(decoded.Text) + c.added))
		testkit.Equal(t, c.name, []any{string(blob), isExact}, []any{c.want, c.want != ""})
	}
}
