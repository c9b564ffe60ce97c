package source_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/groundplan/groundplan/internal/repo/source"
)

func TestOneShortCommentAmongCodeIsReadInItsCharacterSet(t *testing.T) {
	code := strings.Repeat("int total(int price, int count) { return price * count; }\n", 50)
	for comment, charset := range map[string]encoding.Encoding{
		"注文の合計金額を計算します": japanese.ShiftJIS, "ユーザー情報を取得する": japanese.ShiftJIS, "注文の合計を計算します": japanese.EUCJP,
		"计算订单的总金额": simplifiedchinese.GBK, "주문의 합계 금액을 계산합니다": korean.EUCKR,
		"Вычисляет итоговую сумму заказа": charmap.Windows1251, "café": charmap.Windows1252, "don’t © Müller": charmap.Windows1252,
	} {
		text := code + "/* " + comment + " */\n" + code
		blob, _ := charset.NewEncoder().Bytes([]byte(text))
		decoded, err := source.Decode("a.c", blob)
		if err != nil || string(decoded.Text) != text {
			t.Errorf("%s was read as %s, %v", comment, decoded.Encoding, err)
		}
	}
}
