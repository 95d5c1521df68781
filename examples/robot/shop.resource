*** Settings ***
Library     SeleniumLibrary


*** Variables ***
${CHECKOUT}     id:checkout


*** Keywords ***
Open The Shop
    ${shop}    Evaluate    (pathlib.Path($EXECDIR).parents[1] / "fixtures/shop/%{SHOP_RELEASE=old}/index.html").as_uri()
    ${flag}    Evaluate    "--no-sandbox" if os.name == "posix" and os.geteuid() == 0 else "--no-first-run"
    Open Browser    ${shop}    headlesschrome    options=add_argument("${flag}")
