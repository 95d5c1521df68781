*** Settings ***
Documentation       A Robot Framework suite, written for the demo shop's old release.
...
...                 | pip install -r requirements.txt
...                 | SHOP_RELEASE=old locum run -- robot shop.robot
...                 | SHOP_RELEASE=new locum run -- robot shop.robot

Resource            shop.resource

Test Setup          Open The Shop
Test Teardown       Close All Browsers


*** Test Cases ***
Goes To Checkout
    Click Button    ${CHECKOUT}
    Element Text Should Be    tag:output    Checking out

Searches
    Click Element    search
    Element Text Should Be    tag:output    Searching
