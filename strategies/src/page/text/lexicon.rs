//! Words of user interfaces, for suggesting locators, reading goals, and keeping a guess from destroying something.
//!
//! No list here has a say in whether two elements are the same.

use std::collections::HashMap;
use std::sync::LazyLock;

/// What pressing a control does. Each row's phrases mean the same, and its first names the row.
const ACTIONS: &[&str] = &[
    "login|log in|sign in|signin|log on|anmelden|connexion|se connecter|iniciar sesión",
    "logout|log out|sign out|signout|log off|abmelden|déconnexion|se déconnecter|cerrar sesión",
    "register|sign up|signup|create account|registrieren|s'inscrire|registrarse",
    "save|store|speichern|enregistrer|guardar|salvar|salva",
    "delete|remove|erase|trash|destroy|löschen|entfernen|supprimer|eliminar|borrar|excluir|elimina",
    "cancel|abort|abbrechen|annuler|cancelar|annulla",
    "discard|verwerfen",
    "close|dismiss|schließen|fermer|cerrar|fechar|chiudi",
    "edit|modify|change|bearbeiten|modifier|editar|modifica",
    "add|create|hinzufügen|ajouter|añadir|agregar|adicionar|aggiungi",
    "search|find|look up|suchen|rechercher|buscar|cerca",
    "buy|purchase|kaufen|acheter|comprar",
    "pay|bezahlen|payer|pagar",
    "checkout|check out",
    "back|previous|prev|zurück|retour|précédent|atrás|anterior",
    "next|continue|proceed|weiter|suivant|continuer|siguiente|continuar",
    "reset|clear|zurücksetzen|réinitialiser",
    "view|show|see|display",
    "choose|select|pick",
    "start|begin",
    "refresh|reload",
    "retry|try again",
    "approve|accept|agree",
    "reject|decline|deny|refuse",
    "copy",
    "duplicate|clone",
    "send|senden|envoyer|enviar",
    "submit",
    "confirm",
    "ok|okay",
    "apply",
    "update",
    "publish",
    "archive",
    "preview",
    "print",
    "share",
    "export|download",
    "import",
    "upload",
    "refund",
    "restore",
    "revoke",
    "block|ban",
    "skip",
    "stop",
    "restart|reboot",
    "transfer",
    "subscribe",
];

/// The actions that lose something, with words that only markup uses for them.
const DESTROYING: &str = "logout delete discard reset reject refund revoke block archive danger destructive";
/// Words that make a number a time that has passed.
const ELAPSED: &str = "ago vor hace fa há";

const FILLERS: &str = "a an the my your our now please here changes to this as";
const DATE_WORDS: &str = "january february march april may june july august september october november \
    december jan feb mar apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday \
    saturday sunday mon tue wed thu fri sat sun am pm";
/// Words in a class or an attribute's name that tell a passing state.
const STATES: &str = "active inactive current open show shown visible hidden hide ready done complete busy \
    error errors invalid valid success failure fail warning danger dirty empty focus hover on off in is has \
    state status unread read online offline paid sent idle live stale new";
/// Words that end like a participle, and tell no state.
const NOT_STATES: &str = "heading billing shipping pricing rating listing setting landing padding spacing \
    booking branding marketing string thing feed embed speed red rounded outlined bordered striped fixed \
    contained raised advanced nested related featured";

fn lists(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// The action that a word or a two-word phrase names.
pub(super) fn action(phrase: &str) -> Option<&'static str> {
    static BY_PHRASE: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
        let row = |row: &'static &'static str| {
            row.split('|').map(|phrase| (phrase, row.split('|').next().unwrap_or_default()))
        };
        ACTIONS.iter().flat_map(row).collect()
    });
    BY_PHRASE.get(phrase).copied()
}

pub(super) fn is_destructive(action: &str) -> bool {
    lists(DESTROYING, action)
}

pub(crate) fn is_elapsed_word(word: &str) -> bool {
    lists(ELAPSED, word)
}

pub(super) fn is_filler(word: &str) -> bool {
    lists(FILLERS, word)
}

pub(crate) fn is_date_word(word: &str) -> bool {
    word.len() <= 9 && lists(DATE_WORDS, word)
}

/// Whether a word of a class or an attribute's name tells a state, as `ready` and `loading` do.
pub(crate) fn is_state_word(word: &str) -> bool {
    lists(STATES, word) || ((word.ends_with("ed") || word.ends_with("ing")) && !lists(NOT_STATES, word))
}
