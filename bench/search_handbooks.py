"""A team's first three pages in three languages, with questions in other words than the pages'.

A model wrote the pages and the questions, and labelled them.
"""

from bench.search_sets import Case, TextSource

_PAGES = {
    "en": {
        "refunds": "Refunds\nAnnual plans can be refunded within 30 days of purchase. Monthly "
        "plans are not refundable, but can be cancelled at any time under Settings > Billing. "
        "Invoices are sent by email on the first day of each period.",
        "sign-in": "Signing in\nTo reset your password, choose Forgot password on the sign-in "
        "page. The link expires after 60 minutes. After five failed attempts the account is "
        "locked. Two-factor authentication works with any authenticator app.",
        "shipping": "Shipping\nOrders leave our warehouse within two business days. Delivery "
        "takes 3 to 5 days in Europe and up to 12 days elsewhere. Orders over 50 euros ship "
        "free. A tracking number is sent once the parcel is on its way.",
    },
    "de": {
        "refunds": "Erstattungen\nJahrestarife werden innerhalb von 30 Tagen nach dem Kauf "
        "erstattet. Monatstarife sind nicht erstattungsfähig, lassen sich aber jederzeit in den "
        "Einstellungen kündigen. Die Rechnungen kommen zu Beginn jedes Zeitraums per E-Mail.",
        "sign-in": "Anmeldung\nUm das Passwort zurückzusetzen, wählen Sie auf der Anmeldeseite "
        "Passwort vergessen. Der Link ist 60 Minuten gültig. Nach fünf Fehlversuchen wird das "
        "Konto gesperrt. Die Zwei-Faktor-Authentifizierung funktioniert mit jeder App.",
        "shipping": "Versand\nBestellungen verlassen unser Lager binnen zwei Werktagen. Die "
        "Lieferung dauert in Europa 3 bis 5 Tage, sonst bis zu 12. Ab 50 Euro ist der Versand "
        "kostenlos. Sobald das Paket unterwegs ist, erhalten Sie eine Sendungsnummer.",
    },
    "zh": {
        "refunds": "退款\n年度套餐可在购买后30天内申请退款。"
        "月度套餐不予退款，但可随时在设置中取消。"
        "发票在每个计费周期的第一天通过电子邮件发送。",
        "sign-in": "登录\n如需重置密码，请在登录页面选择忘记密码。链接在60分钟后失效。"
        "连续五次输入错误后账户将被锁定。双重验证支持任何验证器应用。",
        "shipping": "配送\n订单在两个工作日内从仓库发货。欧洲境内需要3至5天送达，其他地区最多12天。"
        "满50欧元免运费。包裹寄出后会发送快递单号。",
    },
}
_QUESTIONS = {
    "en": {
        "refunds": (
            "How long is the refund window?",
            "Can I get my money back on a yearly subscription?",
            "How do I stop paying every month?",
            "Where do I find my receipt or bill?",
            "Hi all, a customer wrote in this morning, quite upset. She bought the wrong thing "
            "last week for her agency and wonders whether we would refund her. Any idea? Thanks!",
        ),
        "sign-in": (
            "I can't remember my password, what now?",
            "Why am I locked out?",
            "Do you support 2FA?",
            "I can't log in",
            "How long is the reset email valid?",
        ),
        "shipping": (
            "When will my package arrive?",
            "How much does postage cost?",
            "Do you deliver to Canada?",
            "Where can I track what I bought?",
            "What's the minimum spend for free shipping?",
        ),
    },
    "de": {
        "refunds": (
            "Wie lange habe ich Zeit für eine Erstattung?",
            "Bekomme ich beim Jahresabo mein Geld zurück?",
            "Wie funktioniert die Kündigung?",
            "Wo finde ich meine Rechnung?",
        ),
        "sign-in": (
            "Ich weiß mein Passwort nicht mehr, was nun?",
            "Warum ist mein Zugang gesperrt?",
            "Ich kann mich nicht anmelden",
        ),
        "shipping": (
            "Wann kommt mein Paket an?",
            "Wie hoch sind die Versandkosten?",
            "Liefert ihr auch nach Kanada?",
        ),
    },
    "zh": {
        "refunds": (
            "退款期限是多久？",
            "买了年费会员能退钱吗？",
            "怎么取消订阅？",
            "在哪里可以拿到发票？",
        ),
        "sign-in": ("我不记得密码了怎么办？", "为什么我的账号被锁了？", "登录不上去"),
        "shipping": ("我的包裹什么时候到？", "运费要多少钱？", "可以配送到加拿大吗？"),
    },
}


def handbook(language: str) -> tuple[TextSource, list[Case]]:
    cases = [
        Case(question, frozenset([page]))
        for page, questions in _QUESTIONS[language].items()
        for question in questions
    ]
    return TextSource(f"/handbook-{language}", _PAGES[language]), cases
