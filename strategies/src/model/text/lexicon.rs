//! The words of user interfaces whose meaning the gate must know.
//!
//! A list may support a heal or forbid one. A word that is missing from it costs at most a heal,
//! since what no list knows is not proved to be the same.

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

/// Actions that only say "go ahead", and so may stand for any that does not undo.
const GO_AHEAD: &str = "next submit confirm ok apply update";
/// Actions that undo, leave or destroy.
const UNDOING: &str =
    "logout delete cancel discard close back reset reject refund revoke block skip stop archive";

/// Of those, the ones that lose something, with words that only markup uses for them.
const DESTROYING: &str = "logout delete discard reset reject refund revoke block archive danger destructive";
/// Words of an identifier that say what kind of thing it names, and not which.
const WIDGETS: &str = "txt text box label lbl el elem element js is has mod wrapper container root";
/// The same, for controls.
const CONTROLS: &str = "btn button link input field select dropdown checkbox chk";
/// First words that only mark an identifier as one for tests.
const HOOK_PREFIXES: &str = "qa test";
/// Ends of a class that say how an element is drawn, and not which it is.
const STYLES: &str = "primary secondary default info light dark outline ghost flat plain small medium large \
    left right center top bottom start end first last auto none block inline icon item circle round";
/// Words that make a number a time that has passed.
const ELAPSED: &str = "ago vor hace fa há";

/// Within a row, any two words exclude each other. `/` joins words that mean the same.
const EXCLUSIVE: &[&str] = &[
    "on off",
    "in out",
    "up down left right",
    "yes no",
    "true false",
    "plus minus",
    "more less/fewer",
    "min/minimum/minimize max/maximum/maximize",
    "first last",
    "next previous/prev",
    "forward back/backward",
    "before after",
    "from to",
    "start/begin/started end/stop/stopped/finish/finished pause/paused",
    "play/resume pause",
    "open/opened close/closed",
    "show/shown/visible hide/hidden",
    "expand/expanded collapse/collapsed",
    "enable/enabled disable/disabled",
    "increase/increment decrease/decrement",
    "ascending/asc descending/desc",
    "include exclude",
    "allow/allowed/accept/accepted/approve/approved deny/denied/reject/rejected/decline/declined",
    "success/successful/succeeded/passed failure/failed/fail/error warning pending",
    "online offline",
    "public private",
    "undo redo",
    "buy sell",
    "deposit withdraw",
    "credit debit",
    "billing shipping/delivery",
    "light dark",
    "daily weekly monthly yearly/annual",
];

/// Prefixes that turn a word into its opposite.
const NEGATING_PREFIXES: [&str; 7] = ["un", "dis", "de", "in", "im", "non", "dés"];
const NEGATIONS: &str = "not no never without cannot nicht kein keine pas sans sin não non";
/// Words that widen what an action reaches.
const QUANTIFIERS: &str = "all every everything everyone everywhere alle tout tous";
const FILLERS: &str = "a an the my your our now please here changes to this as";
/// Words that a field's label may gain or lose, as "Email" and "Enter email address" differ.
const PADDING: &str = "enter type choose select full address optional required valid";
const STEP_WORDS: &str = "step stage phase part question schritt étape paso passo";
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

/// Whether one control could be labelled with either action.
pub(super) fn actions_agree(one: &str, other: &str) -> bool {
    let stands_for = |general, exact| lists(GO_AHEAD, general) && !lists(UNDOING, exact);
    one == other || stands_for(one, other) || stands_for(other, one)
}

/// Whether two words exclude each other.
pub(crate) fn are_opposites(one: &str, other: &str) -> bool {
    let negates = |long: &str, short: &str| {
        short.len() > 2 && long.strip_suffix(short).is_some_and(|prefix| NEGATING_PREFIXES.contains(&prefix))
    };
    let excluded = |row: &&str| {
        let side = |word| row.split(' ').position(|side| side.split('/').any(|listed| listed == word));
        side(one).is_some_and(|ours| side(other).is_some_and(|theirs| ours != theirs))
    };
    negates(one, other) || negates(other, one) || EXCLUSIVE.iter().any(excluded)
}

pub(super) fn is_destructive(action: &str) -> bool {
    lists(DESTROYING, action)
}

pub(super) fn is_widget_word(word: &str) -> bool {
    lists(WIDGETS, word) || is_control_word(word)
}

pub(super) fn is_control_word(word: &str) -> bool {
    lists(CONTROLS, word)
}

pub(super) fn is_hook_prefix(word: &str) -> bool {
    lists(HOOK_PREFIXES, word)
}

pub(crate) fn is_style_word(word: &str) -> bool {
    lists(STYLES, word)
}

pub(crate) fn is_elapsed_word(word: &str) -> bool {
    lists(ELAPSED, word)
}

pub(super) fn is_negation(word: &str) -> bool {
    lists(NEGATIONS, word) || word.ends_with("n't")
}

pub(super) fn is_quantifier(word: &str) -> bool {
    lists(QUANTIFIERS, word)
}

pub(super) fn is_filler(word: &str) -> bool {
    lists(FILLERS, word)
}

pub(super) fn is_padding(word: &str) -> bool {
    lists(PADDING, word)
}

pub(super) fn is_step_word(word: &str) -> bool {
    lists(STEP_WORDS, word)
}

pub(crate) fn is_date_word(word: &str) -> bool {
    word.len() <= 9 && lists(DATE_WORDS, word)
}

/// Whether a word of a class or an attribute's name tells a state, as `ready` and `loading` do.
pub(crate) fn is_state_word(word: &str) -> bool {
    lists(STATES, word) || ((word.ends_with("ed") || word.ends_with("ing")) && !lists(NOT_STATES, word))
}
