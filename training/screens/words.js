// Text for screens. It need not make sense: a control is known by its look.

import { between, chance, pick } from "./random.js";

/** @type {Record<string, string>} */
const WORDS = {
  en: `save cancel ok go add new edit delete send search next back close apply reset sign in out up all name email
    password address city country order invoice customer report total status date type group project file price of the
    and to for with your this is a quantity description settings account profile message subject phone number company
    continue download upload export select choose option enabled required optional yes no filter view more help`,
  de: `speichern abbrechen weiter zurück löschen bearbeiten suchen Name Straße Größe Bestellung Rechnung Kunde und der
    für mit Einstellungen Benutzerkonto Nachricht Überweisung auswählen schließen Passwort Anmeldung`,
  fr: `enregistrer annuler suivant précédent supprimer modifier rechercher prénom adresse commande facture et de la
    pour avec paramètres compte message téléphone société télécharger choisir fermer`,
  ru: `сохранить отмена далее назад удалить изменить поиск имя адрес заказ счёт клиент и в для настройки пароль
    сообщение телефон выбрать закрыть отправить город страна`,
  ja: "保存 キャンセル 次へ 戻る 削除 編集 検索 名前 住所 注文 請求書 顧客 設定 パスワード 電話 選択 閉じる 送信 口 回 日 国",
  ar: "حفظ إلغاء التالي رجوع حذف تعديل بحث الاسم العنوان طلب فاتورة عميل في من الإعدادات رسالة هاتف اختر إغلاق إرسال",
};

let vocabulary = [""];

/** Picks the screen's language. */
export function chooseLanguage() {
  const language = chance(0.7) ? "en" : pick(Object.keys(WORDS));
  vocabulary = WORDS[language].split(/\s+/);
  return language;
}

/** @type {(least: number, most: number) => string} */
export function words(least, most) {
  const text = Array.from({ length: between(least, most) }, () => pick(vocabulary)).join(" ");
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export const value = () =>
  pick([
    words(1, 3),
    words(1, 1),
    String(between(0, 120)),
    `${between(2001, 2030)}-0${between(1, 9)}-${between(10, 28)}`,
    `$${between(1, 999)}.00`,
    `${between(0, 100)}%`,
    `${pick(vocabulary)}@example.org`,
    `${pick(vocabulary)}_${pick(vocabulary)}(0)`,
  ]);
