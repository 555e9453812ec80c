import json

import pytest

from tests.adapters.formats.reading import document, paragraphs


def macro(name, body="", **parameters):
    listed = "".join(
        f'<ac:parameter ac:name="{key}">{value}</ac:parameter>' for key, value in parameters.items()
    )
    return f'<ac:structured-macro ac:name="{name}">{listed}{body}</ac:structured-macro>'


def task(status, text):
    fields = f"<ac:task-id>7</ac:task-id><ac:task-status>{status}</ac:task-status>"
    return f"<ac:task>{fields}<ac:task-body>{text}</ac:task-body></ac:task>"


def export(storage):
    return json.dumps({"results": [{"title": "Queue", "body": {"storage": {"value": storage}}}]})


PAGE = '<ri:page ri:space-key="OPS" ri:content-title="A/B &amp; more" />'
RICH = "<ac:rich-text-body><p>Back up.</p></ac:rich-text-body>"
CODE = "<ac:plain-text-body><![CDATA[# drain\nq <in >out && <b/>]]></ac:plain-text-body>"
LABEL = "<ac:plain-text-link-body><![CDATA[the list]]></ac:plain-text-link-body>"


@pytest.mark.parametrize(
    ("storage", "expected"),
    [
        (f"<p>Read <ac:link>{PAGE}</ac:link> first.</p>", ["Read A/B & more first."]),
        (f"<p>Read <ac:link>{PAGE}{LABEL}</ac:link>.</p>", ["Read the list."]),
        ('<ac:link><ri:attachment ri:filename="fees.pdf"/></ac:link>', ["fees.pdf"]),
        ('<p>Ask <ac:link><ri:user ri:account-id="5b1" /></ac:link>.</p>', ["Ask @someone."]),
        ('<p>From <time datetime="2026-03-09" /> on.</p>', ["From 2026-03-09 on."]),
        (macro("code", CODE, language="bash"), ["```bash\n# drain\nq <in >out && <b/>\n```"]),
        (f"<p>State: {macro('status', colour='Green', title='Approved')}</p>", ["State: Approved"]),
        (macro("warning", RICH, title="Data loss"), ["Warning: Data loss", "Back up."]),
        (macro("expand", RICH, title="More"), ["More", "Back up."]),
        (macro("toc", maxLevel="2") + macro("jira", server="Jira", key="OPS-4"), ["OPS-4"]),
        (
            f"<ac:task-list>{task('complete', 'Sign')}{task('incomplete', 'Pay')}</ac:task-list>",
            ["- [x] Sign", "- [ ] Pay"],
        ),
        (
            "<table><tr><th>Plan</th><th>SSO</th></tr>"
            '<tr><td>Pro</td><td><ac:emoticon ac:name="cross" /></td></tr></table>',
            ["Plan: Pro | SSO: ✗"],
        ),
        (
            '<ac:adf-extension><ac:adf-node type="panel"><ac:adf-attribute key="panel-type">note'
            "</ac:adf-attribute><ac:adf-content><p>Once</p></ac:adf-content></ac:adf-node>"
            "<ac:adf-fallback><p>Once</p></ac:adf-fallback></ac:adf-extension>",
            ["Once"],
        ),
        ("<p>Fee<ac:placeholder>Type here</ac:placeholder></p>", ["Fee"]),
    ],
)
def test_storage_format_reads_as_confluence_shows_it(storage, expected):
    assert paragraphs("a.json", export(storage)) == expected
    assert paragraphs("a.html", storage) == expected


def test_a_macro_whose_content_is_elsewhere_is_named():
    read = document("a.json", export(macro("include", **{"": f"<ac:link>{PAGE}</ac:link>"})))
    assert read.passages[0].text == "[include A/B & more: not read]"
    assert read.warnings == ('the content of the macro "include" is not stored in the page',)
