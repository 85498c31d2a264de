package cloud

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"regexp"
	"time"

	"cloud.google.com/go/storage"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	"golang.org/x/oauth2"
	"google.golang.org/api/googleapi"
)

const (
	// patience outlasts the restart of a server. One that has never answered gets less, since the
	// likelier cause is a wrong address.
	patience, firstPatience  = 5 * time.Minute, 15 * time.Second
	firstPause, longestPause = 100 * time.Millisecond, 4 * time.Second
)

// persist repeats an operation for as long as its failure may pass.
func (b *bucket) persist(operation func() error) error {
	var began time.Time
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		err, passing := operation(), false
		if err != nil {
			passing, err = b.diagnose(err)
		}
		if !passing {
			b.answered.Store(true)
			b.waiting.Store(false)
			return err
		}
		limit := firstPatience
		if b.answered.Load() {
			limit = patience
		}
		if began.IsZero() {
			began = time.Now()
		} else if time.Since(began) > limit {
			return fmt.Errorf("%w, and still after %v", err, limit)
		}
		if b.notices != nil && !b.waiting.Swap(true) {
			fmt.Fprintf(b.notices, "%s: %v; trying again for %v\n", b.root, err, limit)
		}
		select {
		case <-time.After(pause):
		case <-b.ctx.Done():
			return context.Cause(b.ctx)
		}
	}
}

// errorCode matches S3's codes, such as NoSuchKey, and no key or token.
var errorCode = regexp.MustCompile(`^([A-Z][a-z]+)+$`)

// diagnose puts a client's error into our own words. Theirs repeat what servers and credential
// helpers said, which may hold a credential.
func (b *bucket) diagnose(err error) (passing bool, _ error) {
	status, code := statusOf(err)
	answer := fmt.Sprintf("the server answered %d %s", status, http.StatusText(status))
	if errorCode.MatchString(code) {
		answer += " (" + code + ")"
	}
	switch {
	case b.ctx.Err() != nil:
		return false, context.Cause(b.ctx)
	case status >= http.StatusInternalServerError, status == http.StatusTooManyRequests, status == http.StatusRequestTimeout,
		code == "RequestTimeout", code == "NoSuchUpload", code == "InvalidPart", code == "ExpiredToken":
		return true, errors.New(answer)
	case code == "NoSuchBucket":
		return false, errNoBucket
	case status == http.StatusNotFound:
		return false, fs.ErrNotExist
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return false, fmt.Errorf("%s; %s", answer, b.advice)
	case status == http.StatusMovedPermanently, code == "AuthorizationHeaderMalformed":
		return false, fmt.Errorf("%s; set AWS_REGION to the bucket's region", answer)
	case status >= http.StatusMultipleChoices:
		return false, errors.New(answer)
	}
	if local, ok := errors.AsType[*fs.PathError](err); ok {
		return false, errors.New(local.Error())
	}
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return false, untrusted
	}
	if network, ok := errors.AsType[*net.OpError](err); ok {
		return true, errors.New(network.Error())
	}
	return true, errors.New("the request got no whole answer")
}

// statusOf returns 0 if no server answered. Gocloud's own codes do not serve: they take Google's
// refusal for an absent file.
func statusOf(err error) (status int, code string) {
	if errors.Is(err, storage.ErrObjectNotExist) || errors.Is(err, storage.ErrBucketNotExist) {
		return http.StatusNotFound, ""
	}
	if google, ok := errors.AsType[*googleapi.Error](err); ok {
		return google.Code, ""
	}
	if token, ok := errors.AsType[*oauth2.RetrieveError](err); ok && token.Response != nil {
		return max(token.Response.StatusCode, http.StatusUnauthorized), "" // a revoked key gives 400
	}
	if amazon, ok := errors.AsType[smithy.APIError](err); ok {
		code = amazon.ErrorCode()
	}
	if response, ok := errors.AsType[*smithyhttp.ResponseError](err); ok {
		status = response.HTTPStatusCode()
	}
	return status, code
}
