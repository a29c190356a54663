"""Pieces of text that a translation must copy, by their kind."""

PROTECTED = {
    "placeholder": [
        *"%s %d %1$d %.2f %-10s %lld %@ %% %(name)s %(count)05d".split(),
        *"%1 %L2 %Y %count% %APPDATA%".split(),
        *"{} {0} {count} {0:>8.2f} {user.name} {x!r} %{name} #{name} {{name}}".split(),
        *["{{ user.name|title }}", "{ $count }", "{n, number, integer}", "{% endif %}"],
        *["<%= name %>", r"\(name)", "{user name}", "*|FNAME|*", "[[name]]", "$t(help)"],
        *"$HOME $TARGET_DIR ${HOME} ${x:-y} $(pwd) $1 $@ $name$".split(),
    ],
    "tag": ["<b>", "</a>", "<br/>", '<a href="x>y" download>', "<0>", "<!-- note -->", "<x:y-z/>"],
    "symbol": ["&amp;", "&#39;", "&#x1F600;", "👍🏽", "👨‍👩‍👧", "🇩🇪", "1️⃣", "10⁶", "m²", "(&S)"],
    "url": [
        "https://example.org/wiki/Chart_(type)",
        "https://example.org/?a=1&amp;b=2#Top",
        "https://example.org/%(lang)s/{page}/",
        "https://de.example.org/wiki/Größe",
        "www.example.org",
        "first.last+tag@example.org",
    ],
    "code": [
        *[r"C:\Users\Public\report.docx", r"C:\Program Files (x86)\App\run.exe", r"\\server\share"],
        *"~/my_dir/file_v2.txt /usr/local/bin ../src/main.py src/main.c config.yaml *.txt".split(),
        *"file_name __init__ getName iPhone os.path.join() std::vector print() --force".split(),
        *"MP3 0x1F C++ C# @anna #release 1.2.3 v2.0 192.168.100.200".split(),
        *"YYYY-MM-DD HH:MM[:ss[.uuuuuu]] [[HH:]MM:]ss DEBUG=True items[0]".split(),
        *[r"C:\Program Files", "~/My Documents/Annual Report.pdf", "/home/用户/文档/a.txt"],
        *[r"C:\Users\张三\报告.docx", "example.com/help", "rgb(100,200,300)", "1.5em"],
        *["yyyy-MM-dd", "dd/MM/yyyy", "MM/dd/yy", "MMMM d, yyyy", "[y/N]"],
        *["`git add`", "<code>a b</code>", '<span translate="no">a b</span>', r"docs\readme.txt"],
    ],
}
CASES = [(kind, text) for kind, texts in PROTECTED.items() for text in texts]
